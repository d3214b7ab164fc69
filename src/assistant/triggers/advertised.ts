/** Triggers in a manifest, where a slot gives its type: `{duration}`, `{channel}` or `{output:pump,valve}`. */
import type { Manifest } from '../../base/protocol/manifest.ts'
import { HerculesError } from '../../base/errors.ts'
import { type Devices, type Slot, SlotReading } from './slots.ts'
import { readingsOf, SLOT, type SlotReader, type Wording, wordingsOf } from './trigger.ts'
import { hear } from './words.ts'

const MAX_LISTED_LENGTH = 60
const TYPES = ['number', 'duration', 'channel', 'output'] as const

export function advertised(trigger: string, slotOf: (name: string) => Slot): string {
  return trigger.replace(SLOT, (_, name: string) => {
    const slot = slotOf(name)
    const listed = 'among' in slot ? slot.among?.join() : undefined
    return listed && listed.length <= MAX_LISTED_LENGTH ? `{${slot.type}:${listed}}` : `{${slot.type}}`
  })
}

/** Gives the name of the capability that has a trigger for the whole sentence. */
export function triggerFinder({
  capabilities,
  vocabulary,
}: Pick<Manifest, 'capabilities' | 'vocabulary'>): (text: string) => string | undefined {
  // The cast is safe, because a vocabulary has every field that is needed to name a device.
  const reading = new SlotReading((vocabulary ?? { sensors: [], outputs: [] }) as unknown as Devices)
  const read: SlotReader = (slot, words, language) => {
    const [, given, listed] = slot.split(':')
    const type = TYPES.find(known => known === given)
    return type ? reading.read({ type, among: listed?.split(',') }, words, language) : []
  }
  const known = capabilities.map(({ name, triggers }) => ({ name, wordings: triggers.flatMap(understood) }))
  return text => {
    const { words } = hear(text)
    return known.find(({ wordings }) => wordings.some(it => readingsOf(it, words, read).length > 0))?.name
  }
}

/** Slots are numbered, since two may have one type. A trigger that cannot be read matches nothing. */
function understood(trigger: string): Wording[] {
  try {
    return wordingsOf(trigger.replace(SLOT, (_, slot: string, at: number) => `{${at}:${slot}}`))
  } catch (error) {
    if (error instanceof HerculesError) return []
    throw error
  }
}
