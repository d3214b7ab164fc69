/** Devices as callers see them: over HTTP, in a model's tool result and behind a skill's answer. */
import type { Clock } from '../../base/clock.ts'
import type { BaseProfile, ChannelConfig } from '../../base/profile/profile.ts'
import type { ChannelView, DevicesView, OutputView } from '../../base/protocol/devices.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import type { Guard } from '../../control/outputs/guard.ts'
import type { Commands } from '../../control/ports.ts'
import type { Sensors } from '../../control/sensors/sensors.ts'
import { channelsOf, outputOf } from './choices.ts'

/** The devices under one profile. Nothing can be changed through this. */
export interface Installation {
  readonly profile: BaseProfile
  readonly simulated: boolean
  readonly clock: Clock
  readonly sensors: Pick<Sensors, 'reading' | 'failures'>
  readonly guard: Pick<Guard, 'state' | 'lockOf' | 'awayMs' | 'wouldRefuse'>
  readonly commands: Pick<Commands, 'control' | 'objection' | 'startedBy' | 'changes'>
}
import { inEnglish } from '../../base/messages.ts'

export function channelView({ sensors, clock }: Installation, { id, unit }: ChannelConfig): ChannelView {
  const reading = sensors.reading(id)
  const last = reading.status === 'ok' ? reading : reading.last
  const ageMs = last && Math.round(clock.monotonic() - last.monotonic)
  return {
    status: reading.status,
    value: reading.status === 'ok' ? reading.value : null,
    unit,
    // From its age, so that it is right even if the clock has been set since.
    at: ageMs === undefined ? null : isoTime(clock.now() - ageMs),
    ageMs,
    ...(reading.status !== 'ok' && { reason: inEnglish(reading.reason), lastValue: last?.value }),
    failures: sensors.failures(id),
  }
}

export function outputView({ guard, commands, profile }: Installation, id: string): OutputView {
  const { on, level, leftMs } = guard.state(id)
  const { manualLeftMs, pause, silenced, rest, chattering } = commands.control(id)
  const { safe } = outputOf(profile, id)
  const objection = on === safe ? commands.objection({ output: id, on: !safe }) : undefined
  return {
    on,
    level,
    leftMs: leftMs && Math.round(leftMs),
    manualLeftMs: manualLeftMs && Math.round(manualLeftMs),
    lock: guard.lockOf(id),
    blocked: objection && {
      blockedBy: objection.blockedBy,
      condition: objection.condition ?? '',
      unknown: objection.unknown,
    },
    pause: pause && { ...pause, leftMs: Math.round(pause.leftMs) },
    rest: rest && { ...rest, leftMs: Math.round(rest.leftMs) },
    silenced: silenced.length > 0 ? silenced : undefined,
    chattering: chattering || undefined,
  }
}

export function devicesView(installation: Installation): DevicesView {
  const { profile, simulated } = installation
  return {
    channels: Object.fromEntries(
      channelsOf(profile).map(channel => [channel.id, channelView(installation, channel)]),
    ),
    outputs: Object.fromEntries(profile.outputs.map(({ id }) => [id, outputView(installation, id)])),
    simulated,
  }
}
