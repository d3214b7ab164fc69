/** Reads what other devices publish. Nothing doubtful becomes a number. */
import type { Quantity } from '../../../base/profile/profile.ts'
import type { Relayed, Value } from '../../driver.ts'
import { type Fields, findProbe, hasOwnTopic, isFrom, isMap, probeIdOf, senderOf } from './mqtt-probes.ts'
import type { Text } from '../../../base/messages.ts'
import { texts } from '../texts.ts'
import { badReading } from './values.ts'

const MAX_PAYLOAD_BYTES = 16_384
const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i
const ON = /^(on|true|1|open)$/i
const OFF = /^(off|false|0|closed)$/i

/** What a key says of its value. `unitKey` is where Tasmota states the unit. */
const KEYS: readonly { pattern: RegExp; quantity: Quantity; unit?: string; unitKey?: string }[] = [
  { pattern: /^(temp\w*_c|tc)$/i, quantity: 'temperature', unit: '°C' },
  { pattern: /^(temp\w*_f|tf)$/i, quantity: 'temperature', unit: '°F' },
  { pattern: /^((\w+_)?temperature\d*|temp|dewpoint)$/i, quantity: 'temperature', unitKey: 'TempUnit' },
  { pattern: /^(humidity|rh)$/i, quantity: 'humidity' },
  { pattern: /^pressure_hpa$/i, quantity: 'pressure', unit: 'hPa' },
  { pattern: /^pressure_kpa$/i, quantity: 'pressure', unit: 'kPa' },
  { pattern: /^pressure_psi$/i, quantity: 'pressure', unit: 'psi' },
  { pattern: /^(sea)?pressure$/i, quantity: 'pressure', unitKey: 'PressureUnit' },
  { pattern: /^(co2(_ppm)?|carbondioxide)$/i, quantity: 'co2' },
  { pattern: /^pm2[._]?5$/i, quantity: 'pm25' },
]

export interface PayloadFormat {
  readonly topic: string
  readonly path?: string | undefined
  /** The probe or sender that the channel belongs to. */
  readonly id?: string | undefined
  readonly binary: boolean
  readonly invert: boolean
}

export type Heard =
  | { readonly kind: 'value'; readonly value: Value; readonly probe?: string | undefined }
  /** A message about other things, or from another sender. */
  | { readonly kind: 'nothing'; readonly reason: Error }

/** A value's key, and the object that holds it. */
interface Place {
  readonly fields: Fields
  readonly key: string
}

export function readMessage(payload: Buffer, format: PayloadFormat): Heard {
  const { topic, path, id } = format
  if (payload.length > MAX_PAYLOAD_BYTES)
    return fault(texts.largePayload({ size: payload.length, most: MAX_PAYLOAD_BYTES }))
  const message = parse(payload)
  if (path === undefined) {
    const key = topic.slice(topic.lastIndexOf('/') + 1)
    return { kind: 'value', value: readValue({ fields: { [key]: message }, key }, {}, format) }
  }
  const lacking = texts.noPath({ path, value: quote(message) })
  if (!isMap(message)) return fault(lacking)
  const sender = senderOf(message)
  if (id === undefined && sender !== undefined && !hasOwnTopic(message, topic))
    return fault(texts.anySender({ sender: quote(sender) }))

  let place = placeOf(message, path)
  if (id !== undefined && !isFrom(message, id)) {
    const key = path.slice(path.indexOf('.') + 1)
    if (sender !== undefined || key === path)
      return nothing(texts.otherSender({ id, sender: quote(sender ?? message.id ?? 'unnamed') }))
    if (!Object.values(message).some(probeIdOf)) return nothing(texts.noProbeSent({ id }))
    const probe = findProbe(message, id)
    if (probe instanceof Error) return { kind: 'value', value: probe }
    place = placeOf(probe, key)
  }
  if (!place) return nothing(lacking)
  return { kind: 'value', value: readValue(place, message, format), probe: probeIdOf(place.fields) }
}

function readValue({ fields, key }: Place, message: Fields, { binary, invert }: PayloadFormat): Value {
  const found = fields[key]
  if (isMap(found)) return badReading(texts.severalValues({ value: quote(found) }))
  const word = typeof found === 'string' ? found.trim() : JSON.stringify(found)
  const isSwitch = ON.test(word) || OFF.test(word)
  const junk = (): Error => badReading(texts.junk({ value: quote(found), binary: binary || invert }))
  if (binary || invert) return isSwitch ? Number(ON.test(word) !== invert) : junk()
  if (DECIMAL.test(word) && Number.isFinite(Number(word)))
    return { value: Number(word), ...statedOf(key, message) }
  return isSwitch ? badReading(texts.sentSwitch({ value: quote(found) })) : junk()
}

function statedOf(key: string, message: Fields): Omit<Relayed, 'value'> {
  const { quantity, unit, unitKey } = KEYS.find(({ pattern }) => pattern.test(key)) ?? {}
  const stated = unitKey && message[unitKey]
  return { quantity, unit: typeof stated === 'string' ? stated.slice(0, 16).replace(/^[CF]$/, '°$&') : unit }
}

/** Tasmota says `Offline`, and Zigbee2MQTT `{"state":"offline"}`. Undefined for anything else. */
export function readOnline(payload: Buffer): boolean | undefined {
  if (payload.length > MAX_PAYLOAD_BYTES) return undefined
  const whole = parse(payload)
  const state = isMap(whole) ? whole.state : whole
  if (isMap(state)) return undefined
  const word = String(state).toLowerCase()
  if (word === 'online' || ON.test(word)) return true
  return word === 'offline' || OFF.test(word) ? false : undefined
}

function parse(payload: Buffer): unknown {
  const text = payload.toString().trim()
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** A key may itself hold dots, as Tasmota's `PM2.5` does. */
function placeOf(fields: unknown, path: string): Place | undefined {
  if (!isMap(fields)) return undefined
  if (Object.hasOwn(fields, path)) return { fields, key: path }
  const key = Object.keys(fields).find(candidate => path.startsWith(`${candidate}.`))
  return key === undefined ? undefined : placeOf(fields[key], path.slice(key.length + 1))
}

function fault(message: Text): Heard {
  return { kind: 'value', value: badReading(message) }
}

function nothing(reason: Text): Heard {
  return { kind: 'nothing', reason: badReading(reason) }
}

/** Reasons reach alerts and models, so a stranger's text is kept short. */
function quote(value: unknown): string {
  const shown = isMap(value) ? `{${Object.keys(value).join(', ')}}` : JSON.stringify(value)
  return shown.length > 60 ? `${shown.slice(0, 60)}…` : shown
}
