import type { LoggedChannel } from '../../../control/history/records.ts'
import { channelLabel, opens } from '../../../base/profile/labels.ts'
import type { SensorConfig } from '../../../base/profile/profile.ts'
import type { MemberChannel } from './views.ts'
import { isoTime } from '../../../base/protocol/validate.ts'
import type { Named } from '../../sync/api.ts'
import type { AgentLog } from './agent-log.ts'

/** An agent's channels, each with what people call it and the newest sample that has reached the hub. */
export function channelsIn(log: AgentLog, named: readonly Named[]): (LoggedChannel & MemberChannel)[] {
  const channels = log.channels()
  const devices = { sensors: channels.map(sensorOf), outputs: [] }
  return channels.map(channel => {
    const { id, names, binary } = channel
    const latest = log.latest(channel)
    return {
      ...channel,
      labels: named.find(it => it.id === id)?.names ?? {
        en: channelLabel(devices, id, 'en'),
        ru: channelLabel(devices, id, 'ru'),
      },
      opens: binary && opens([id, ...names]),
      latest: latest ? { value: latest.value, at: isoTime(latest.at) } : null,
    }
  })
}

/** Rebuilds as much of a sensor as a channel's id reveals, to name a channel that the agent has not named. */
function sensorOf({ every, maxAge, ...channel }: LoggedChannel): SensorConfig {
  const [device = '', reading = ''] = channel.id.split('.')
  const channels = [{ ...channel, device, reading, offset: 0, median: 1, simulate: {} }]
  return { id: device, driver: '', options: {}, names: [], every, maxAge, channels }
}
