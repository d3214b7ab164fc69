import { SECOND } from '../../base/duration.ts'
import { languageOf } from '../../base/language.ts'
import { Voice } from '../../assistant/wording/voice.ts'
import { type Installation, outputView } from '../../assistant/tools/views.ts'

/** What keeps an output from running, as attributes. A retained message cannot count down, so waits are times. */
export function restraintsOf(installation: Installation, id: string): object {
  const { profile, clock } = installation
  // A reload may have removed the output.
  if (!profile.outputs.some(output => output.id === id)) return {}
  const { pause, rest, ...view } = outputView(installation, id)
  const until = (ms: number): string =>
    new Date(Math.round((clock.now() + ms) / SECOND) * SECOND).toISOString()
  return {
    locked: view.lock && true,
    held_back: new Voice(profile, languageOf(profile.agent.name)).restraints(id, view).join(' ') || undefined,
    paused_until: pause && until(pause.leftMs),
    resting_until: rest && until(rest.leftMs),
  }
}
