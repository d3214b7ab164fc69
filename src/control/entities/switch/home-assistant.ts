import { SECOND } from '../../../base/duration.ts'
import type { OutputConfig, OutputKind } from '../../../base/profile/profile.ts'
import type { OutputView } from '../../../base/protocol/devices.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import type { Component, Fields } from '../entity.ts'

const READ_ONLY_CLASSES: Partial<Record<OutputKind, string>> = {
  pump: 'running',
  fan: 'running',
  heater: 'running',
  cooler: 'running',
  humidifier: 'running',
  valve: 'opening',
  light: 'light',
}

/** A light and a fan have their level built in. Any other dimmable output has it beside its switch. */
export function componentsOf({ kind, dimmable }: OutputConfig, plain: readonly Component[]): Component[] {
  const [on, level] = plain as [Component, Component]
  const beside = dimmable ? [level] : []
  if (!on['command_topic']) return [{ ...on, device_class: READ_ONLY_CLASSES[kind] }, ...beside]
  if (kind !== 'light' && kind !== 'fan') return [on, ...beside]
  const { state_topic: state, command_topic: command } = level
  const builtIn = {
    fan: { percentage_state_topic: state, percentage_command_topic: command },
    light: {
      brightness_state_topic: state,
      brightness_command_topic: command,
      brightness_scale: 100,
      // Without this, Home Assistant sends an ON with every brightness.
      on_command_type: 'brightness',
    },
  }
  return [{ ...on, platform: kind, device_class: undefined, ...(dimmable && builtIn[kind]) }]
}

/** Tells what keeps an output from running. A retained message cannot count down, so it has end times. */
export function attributesOf(
  { pause, rest, ...view }: OutputView,
  now: number,
  inWords: (view: Partial<OutputView>) => string[],
): Fields {
  const until = (ms: number): string => isoTime(Math.round((now + ms) / SECOND) * SECOND)
  return {
    locked: view.lock && true,
    held_back: inWords(view).join(' ') || undefined,
    paused_until: pause && until(pause.leftMs),
    resting_until: rest && until(rest.leftMs),
  }
}
