/** Turns a message on a command topic into a call of its entity's tool. */
import type { Agent } from '../../assistant/agent.ts'
import type { BrokerMessage } from '../../hardware/subscriptions.ts'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Quotas } from '../../access/quotas.ts'
import { TooMany } from '../../access/too-many.ts'
import { Caller } from '../../access/caller.ts'
import { validate } from '../../base/protocol/validate.ts'
import { SECOND } from '../../base/duration.ts'
import { codeOf, HerculesError, textOf } from '../../base/errors.ts'
import { newTraceId } from '../../base/trace-id.ts'
import { commandEntity } from '../../assistant/command-entity.ts'
import { type Entity, type Fields, type Property, toolNameOf } from '../../control/entities/entity.ts'
import { maySwitch, type MqttConfig } from './config.ts'
import { type Text, word } from '../../base/messages.ts'
import { texts } from './texts.ts'

const CALLER_ID = 'mqtt'
const LONGEST_DELAY_MS = 5 * SECOND
const MAX_COMMAND_BYTES = 200

export interface Target {
  readonly entity: Entity
  /** The property on whose topic the message came. */
  readonly property: Property
}

export interface CommandParts {
  readonly agent: Agent
  readonly meter: Quotas
  readonly audit: AuditLog
}

/** Resolves to why the command was not carried out, or to undefined if it was. */
export async function runCommand(
  target: Target,
  message: BrokerMessage,
  config: MqttConfig,
  { agent, meter, audit }: CommandParts,
  language = 'en',
): Promise<string | undefined> {
  const { entity } = target
  const tool = toolNameOf(entity.kind)
  const outputs = maySwitch(config, entity.id) ? [`${agent.id}/${entity.id}`] : []
  const caller = new Caller(
    CALLER_ID,
    new Map([
      ['use_tool', [tool]],
      ['switch', outputs],
      // A listed output is switched as if by hand, or a rule that holds it would undo the command at once.
      ['override', outputs],
    ]),
  )
  const reason = `${message.topic} ${message.payload.toString('utf8', 0, MAX_COMMAND_BYTES)}`
  try {
    meter.admit(caller)
    const command = readCommand(message, target)
    if (command instanceof HerculesError) {
      const entry = { operation: tool, status: 'refused', request: reason, reply: command.message }
      audit.add({ traceId: newTraceId(), caller: CALLER_ID, ...entry })
      return word(command.text, language)
    }
    const { status, result } = await commandEntity(agent, entity, command, { caller, reason, language })
    return status === 'ok' ? undefined : result.text
  } catch (error) {
    if (error instanceof TooMany) audit.addRefusal(error.who, tool, '429')
    return word(codeOf(error) === 'FORBIDDEN' ? texts.notListed : textOf(error), language)
  }
}

function readCommand(
  { payload, retained, delay }: BrokerMessage,
  { entity, property }: Target,
): Fields | HerculesError {
  const refusal = (why: Text): HerculesError => new HerculesError('BAD_REQUEST', why)
  if (retained) return refusal(texts.retained)
  if (delay > LONGEST_DELAY_MS) return refusal(texts.heldUp)
  if (payload.length > MAX_COMMAND_BYTES) return refusal(texts.tooLong({ most: MAX_COMMAND_BYTES }))
  const text = payload.toString().trim()
  const { commands } = entity.kind
  const takesJson = commands && property === entity.properties[0]
  const value =
    property.settable && !(takesJson && text.startsWith('{')) ? valueIn(text, property) : undefined
  if (value !== undefined) {
    const input = { [property.key]: value }
    return entity.homeAssistant?.complete?.(input) ?? input
  }
  const forms = property.settable ? formsOf(property) : []
  if (takesJson) {
    try {
      return validate(commands.input, JSON.parse(text))
    } catch (error) {
      if (error instanceof HerculesError) return error
      forms.push(texts.json({ example: JSON.stringify(commands.example) }))
    }
  }
  return refusal(texts.send({ forms }))
}

function valueIn(text: string, { type }: Property): unknown {
  if (type === 'choice' || type === 'text') return text
  if (type === 'flag') return /^(on|off)$/i.test(text) ? text.toLowerCase() === 'on' : undefined
  if (!/^-?\d+(\.\d+)?$/.test(text)) return undefined
  const number = Number(text)
  if (type !== 'share') return number
  return text.startsWith('-') || number > 100 ? undefined : number / 100
}

function formsOf({ key, type }: Property): Text[] {
  if (type === 'flag') return ['ON', 'OFF']
  return [type === 'share' ? texts.share({ key }) : texts.number({ type })]
}
