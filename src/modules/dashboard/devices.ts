import { channelLabel, opens, outputLabel } from '../../base/profile/labels.ts'
import { untimedRunOf } from '../../base/profile/outputs.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { ChannelAbout, Names, OutputAbout } from './views.ts'
import type { Language } from '../../base/language.ts'
import { Voice } from '../../assistant/wording/voice.ts'
import type { Simulation } from '../../hardware/simulation/simulation.ts'

const inBoth = (name: (language: Language) => string): Names => ({ en: name('en'), ru: name('ru') })

export function channelsAbout(profile: BaseProfile, simulation: Simulation | undefined): ChannelAbout[] {
  return profile.sensors.flatMap(({ every, channels }) =>
    channels.map(({ id, device, names, quantity, unit, decimals, binary, limits, range }) => ({
      id,
      device,
      names: inBoth(language => channelLabel(profile, id, language)),
      quantity,
      unit,
      decimals,
      binary,
      opens: binary && opens([id, ...names]),
      everyMs: every,
      limits,
      range,
      override: simulation?.overrideOf(id),
    })),
  )
}

export function outputsAbout(profile: BaseProfile): OutputAbout[] {
  const voice = new Voice(profile, 'en')
  return profile.outputs.map(output => ({
    id: output.id,
    names: inBoth(language => outputLabel(profile, output, language)),
    kind: output.kind,
    opens: voice.output(output.id).opens,
    pwm: output.dimmable,
    safe: output.safe,
    limits: {
      maxOnMs: output.maxOn,
      untimedMs: untimedRunOf(output),
      maxOnPerDayMs: output.maxOnPerDay,
      minOffMs: output.minOff,
      maxOffMs: output.maxOff,
      minOnMs: output.minOn,
    },
    interlock: output.interlock,
    byModel: output.byModel,
  }))
}
