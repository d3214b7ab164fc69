/** Converts between protocol buffers and JSON. Decoded values are checked later, by HTTP's schemas. */
import { loadSync, type MethodDefinition, type ServiceDefinition } from '@grpc/proto-loader'
import type { Rights } from '../../base/protocol/rights.ts'
import type { Envelope, Reply } from '../../base/protocol/envelope.ts'
import { parseJson } from '../../base/protocol/validate.ts'
import { HerculesError } from '../../base/errors.ts'
import { packagePath } from '../../base/package.ts'

/** The trailer that holds a failure's error code. */
export const CODE_TRAILER = 'hercules-code'

interface WireNames {
  readonly all: boolean
  readonly names: readonly string[]
}

/** Only the fields that differ from JSON. An absent message is null, and an enum's unknown value a number. */
interface WireEnvelope {
  readonly payload: { readonly message: string; readonly contextJson?: string } | null
  readonly origin: { readonly via: readonly string[]; readonly rights: WireRights | null } | null
}

interface WireRights {
  readonly capabilities: WireNames | null
  readonly outputs: WireNames | null
  readonly memory: string | number
}

interface WireReply {
  readonly status: string | number
  readonly mode: string | number
  readonly via: readonly string[]
  readonly result: {
    readonly actions: readonly { readonly outcome: string | number }[]
    readonly dataJson?: string
  } | null
}

const definitions = loadSync(packagePath('proto/hercules/v1/agent.proto'), { enums: String, defaults: true })
const service = definitions['hercules.v1.Agent'] as ServiceDefinition
const ask = service.Ask as MethodDefinition<object, object, WireEnvelope, WireReply>

export const ASK_PATH = ask.path

export function encodeEnvelope({ payload, origin, ...rest }: Envelope): Buffer {
  return ask.requestSerialize({
    ...rest,
    payload: { message: payload.message, contextJson: JSON.stringify(payload.context) },
    origin: origin && { ...origin, rights: origin.rights && wireRights(origin.rights) },
  })
}

export function decodeEnvelope(bytes: Buffer): object {
  const { payload, origin, ...rest } = readEnvelope(bytes)
  return {
    ...rest,
    payload: ifPresent(payload, ({ message, contextJson }) => ({
      message,
      context: ifPresent(contextJson, parseJson),
    })),
    origin: ifPresent(origin, ({ via, rights, ...others }) => ({
      ...others,
      via: unlessEmpty(via),
      rights: ifPresent(rights, plainRights),
    })),
  }
}

export function encodeReply({ status, mode, result, ...rest }: Reply): Buffer {
  return ask.responseSerialize({
    ...rest,
    status: wireEnum('status', status),
    mode: wireEnum('mode', mode),
    result: {
      ...result,
      actions: result.actions?.map(action => ({ ...action, outcome: wireEnum('outcome', action.outcome) })),
      dataJson: JSON.stringify(result.data),
    },
  })
}

export function decodeReply(bytes: Buffer): object {
  const { status, mode, via, result, ...rest } = ask.responseDeserialize(bytes)
  return {
    ...rest,
    status: plainEnum(status),
    mode: plainEnum(mode),
    via: unlessEmpty(via),
    result: ifPresent(result, ({ actions, dataJson, ...others }) => ({
      ...others,
      actions: unlessEmpty(actions.map(action => ({ ...action, outcome: plainEnum(action.outcome) }))),
      data: ifPresent(dataJson, parseJson),
    })),
  }
}

/** gRPC is given no decoder, so a stranger's bytes are never decoded and bad bytes get our own error. */
export function asIs(bytes: Buffer): Buffer {
  return bytes
}

function readEnvelope(bytes: Buffer): WireEnvelope {
  try {
    return ask.requestDeserialize(bytes)
  } catch {
    throw new HerculesError('BAD_REQUEST', 'This is not a hercules.v1.Envelope. Build it from agent.proto.')
  }
}

function wireRights({ capabilities, outputs, memory, ...flags }: Rights): WireRights {
  const wire = (names: Rights['outputs']): WireNames =>
    names === 'all' ? { all: true, names: [] } : { all: false, names }
  return {
    ...flags,
    capabilities: wire(capabilities),
    outputs: wire(outputs),
    memory: wireEnum('memory', memory),
  }
}

function plainRights({ capabilities, outputs, memory, ...flags }: WireRights): object {
  const plain = (wire: WireNames | null): unknown => (wire?.all ? 'all' : (wire?.names ?? []))
  return { ...flags, capabilities: plain(capabilities), outputs: plain(outputs), memory: plainEnum(memory) }
}

function wireEnum(type: string, value: string): string {
  return `${type}_${value}`.toUpperCase()
}

function plainEnum(value: string | number): string {
  return String(value)
    .replace(/^[A-Z]+_/, '')
    .toLowerCase()
}

function ifPresent<Value>(value: Value | null | undefined, convert: (value: Value) => unknown): unknown {
  return value === null || value === undefined ? undefined : convert(value)
}

function unlessEmpty<Item>(items: readonly Item[]): readonly Item[] | undefined {
  return items.length > 0 ? items : undefined
}
