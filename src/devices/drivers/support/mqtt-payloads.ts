/** Reads what other devices publish. Nothing doubtful becomes a number. */

const MAX_PAYLOAD_BYTES = 16_384
const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i
const ON = /^(on|true|1|open)$/i
const OFF = /^(off|false|0|closed)$/i

export interface PayloadFormat {
  readonly path?: string | undefined
  readonly binary: boolean
  readonly invert: boolean
}

export function readValue(payload: Buffer, { path, binary, invert }: PayloadFormat): number | Error {
  if (payload.length > MAX_PAYLOAD_BYTES)
    return new Error(
      `It sent ${payload.length} bytes, and the limit is ${MAX_PAYLOAD_BYTES}. Check the topic.`,
    )
  const whole = parse(payload)
  const found = path === undefined ? whole : valueAt(whole, path)
  if (found === undefined) return new Error(`Its message has no ${path}: ${quote(whole)}. Check the path.`)
  if (isMap(found)) return new Error(`It sent ${quote(found)}. Name one value in it with path.`)
  const word = typeof found === 'string' ? found.trim() : JSON.stringify(found)
  const isSwitch = ON.test(word) || OFF.test(word)
  if (binary || invert) return isSwitch ? Number(ON.test(word) !== invert) : junk(found, 'on or off')
  if (DECIMAL.test(word) && Number.isFinite(Number(word))) return Number(word)
  return isSwitch
    ? new Error(`It sent ${quote(found)}. For on and off, add "binary: yes".`)
    : junk(found, 'a number')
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
function valueAt(value: unknown, path: string): unknown {
  if (!isMap(value)) return undefined
  if (Object.hasOwn(value, path)) return value[path]
  const key = Object.keys(value).find(candidate => path.startsWith(`${candidate}.`))
  return key === undefined ? undefined : valueAt(value[key], path.slice(key.length + 1))
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}

function junk(value: unknown, expected: string): Error {
  return new Error(`It sent ${quote(value)}, which is not ${expected}. Check the device.`)
}

/** Reasons reach alerts and models, so a stranger's text is kept short. */
function quote(value: unknown): string {
  const shown = isMap(value) ? `{${Object.keys(value).join(', ')}}` : JSON.stringify(value)
  return shown.length > 60 ? `${shown.slice(0, 60)}…` : shown
}
