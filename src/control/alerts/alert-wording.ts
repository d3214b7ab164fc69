import type { Text } from '../../base/messages.ts'
import type { Notice } from '../../base/notices.ts'
import { channelLabel, outputLabel } from '../../base/profile/labels.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { withDeviceNames } from '../../base/texts.ts'
import type { Alert } from './alert.ts'
import type { Storms } from './storms.ts'

type Devices = Pick<BaseProfile, 'sensors' | 'outputs'>

/** Words each raised alert from its notice, adding present values, the owner's names and any storm. */
export class AlertWording {
  devices: Devices = { sensors: [], outputs: [] }
  /** For each raised key, the notice from this run of the agent that gives the alert its text. */
  readonly notices = new Map<string, Notice>()
  readonly #storms: Storms

  constructor(storms: Storms) {
    this.#storms = storms
  }

  /** The names are stored with the alert, since a hub has no profile to find them in. */
  named(text: Text): Text {
    const { devices } = this
    return withDeviceNames(text, id => {
      const output = devices.outputs.find(it => it.id === id)
      const sensor = devices.sensors.find(it => it.id === id && it.channels.every(each => each.id !== id))
      return sensor?.names ?? [output ? outputLabel(devices, output, 'ru') : channelLabel(devices, id, 'ru')]
    })
  }

  of({ key, message }: Notice): Text {
    return this.#storms.describe(key, this.named(message))
  }

  now({ key, text, latest, clearedAt }: Alert): Text {
    const notice = this.notices.get(key)
    // A cleared alert quotes the values that raised it, because the present values are good ones.
    if (notice && clearedAt !== null) return this.#storms.describeCleared(key, this.named(notice.message))
    const message = notice?.current ? notice.current() : notice?.message
    return notice && message ? this.of({ ...notice, message }) : (latest ?? text)
  }

  /** The record says what raised the alert, because by its end the value is a good one again. */
  atEnd({ key, text, clearedAt }: Alert): Text {
    const notice = this.notices.get(key)
    return notice && clearedAt !== null ? this.of(notice) : text
  }
}
