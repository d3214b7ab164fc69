/** Devices as callers see them: over HTTP, in a model's tool result and behind a skill's answer. */
import type { ChannelConfig } from '../../base/profile/profile.ts'
import type { ChannelView, DevicesView, OutputView } from '../../base/protocol/devices.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { channelsOf, outputOf } from './choices.ts'
import type { ToolServices } from './services.ts'
import { inEnglish } from '../../base/messages.ts'

export function channelView({ sensors, clock }: ToolServices, { id, unit }: ChannelConfig): ChannelView {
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

export function outputView({ guard, commands, profile }: ToolServices, id: string): OutputView {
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

export function devicesView(services: ToolServices): DevicesView {
  const { profile, simulated } = services
  return {
    channels: Object.fromEntries(
      channelsOf(profile).map(channel => [channel.id, channelView(services, channel)]),
    ),
    outputs: Object.fromEntries(profile.outputs.map(({ id }) => [id, outputView(services, id)])),
    simulated,
  }
}
