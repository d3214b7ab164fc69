/** Finds whose value a message carries, where one topic has several probes or senders. */
import { texts } from '../texts.ts'
import { badReading } from './values.ts'

export type Fields = Readonly<Record<string, unknown>>

export function isMap(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null
}

/** Tasmota puts a probe's serial number beside its values, and numbers the probes anew when one drops out. */
export function probeIdOf(fields: unknown): string | undefined {
  return isMap(fields) && typeof fields.Id === 'string' ? fields.Id.slice(0, 60) : undefined
}

/** The probe with this id, under whatever name it has now. */
export function findProbe(message: Fields, id: string): Fields | Error {
  const probes = Object.values(message).filter(fields => probeIdOf(fields) !== undefined)
  const probe = probes.find(fields => probeIdOf(fields)?.toLowerCase() === id.toLowerCase())
  if (isMap(probe)) return probe
  const others = probes.slice(0, 8).map(probeIdOf).join(', ')
  return badReading(texts.probeGone({ id, others }))
}

/** A radio receiver such as rtl_433 names the sender of each message that it hears, a neighbour's too. */
export function senderOf({ model, id }: Fields): string | undefined {
  if (typeof model !== 'string' || (typeof id !== 'string' && typeof id !== 'number')) return undefined
  return `${model}/${id}`.slice(0, 60)
}

/** `wanted` is `MODEL/ID`, or the id alone. */
export function isFrom(message: Fields, wanted: string): boolean {
  const names = [senderOf(message), JSON.stringify(message.id)?.replaceAll('"', '')]
  return names.some(name => name?.toLowerCase() === wanted.toLowerCase())
}

/** Some receivers give each sender a topic, and leave the colons of a Bluetooth address out of it. */
export function hasOwnTopic(message: Fields, topic: string): boolean {
  return topic.split('/').some(part => part === JSON.stringify(message.id).replace(/[":]/g, ''))
}
