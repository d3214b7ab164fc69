/** What the words in a slot mean, among one agent's devices. */
import { channelLabel, outputLabel } from '../../base/profile/labels.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { Language } from '../../base/language.ts'
import type { Value } from './trigger.ts'
import { isFormOf, readDuration, readNumber, wordsIn } from './words.ts'

export const LANGUAGES = ['en', 'ru'] as const

export type Devices = Pick<BaseProfile, 'sensors' | 'outputs'>
export type DeviceType = 'channel' | 'output'

export type Slot =
  | { readonly type: 'number' | 'duration' }
  /** Without `among`, the slot takes any device of the type. */
  | { readonly type: DeviceType; readonly among?: readonly string[] | undefined }

interface Name {
  readonly id: string
  readonly words: readonly string[]
}

export class SlotReading {
  readonly #names: Record<DeviceType, readonly Name[]>

  constructor(devices: Devices) {
    const named = (id: string, names: readonly string[], label: (language: Language) => string): Name[] =>
      [id, ...names, ...LANGUAGES.map(label)].map(name => ({ id, words: wordsIn(name) }))
    this.#names = {
      channel: devices.sensors
        .flatMap(sensor => sensor.channels)
        .flatMap(({ id, names }) => named(id, names, language => channelLabel(devices, id, language))),
      output: devices.outputs.flatMap(output =>
        named(output.id, output.names, language => outputLabel(devices, output, language)),
      ),
    }
  }

  read(slot: Slot, words: readonly string[], language: Language): Value[] {
    if (slot.type === 'channel' || slot.type === 'output') {
      return this.#called(slot.type, words).filter(id => slot.among?.includes(id) ?? true)
    }
    const value = slot.type === 'number' ? readNumber(words) : readDuration(words, language)
    return value === undefined ? [] : [value]
  }

  /** Finds the devices with this name. An exact spelling wins over an inflected form of another name. */
  #called(type: DeviceType, words: readonly string[]): string[] {
    const fitting = (fits: (name: string, word: string) => boolean): Name[] =>
      this.#names[type].filter(
        name => name.words.length === words.length && name.words.every((it, at) => fits(it, words[at] ?? '')),
      )
    const spelled = fitting((name, word) => name === word)
    return [...new Set((spelled.length > 0 ? spelled : fitting(isFormOf)).map(({ id }) => id))]
  }
}
