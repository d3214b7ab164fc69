/** From a message on a command topic to the agent's `set_output`. */
import * as v from 'valibot'
import type { Agent } from '../../assistant/agent.ts'
import type { BrokerMessage } from '../../hardware/subscriptions.ts'
import type { AuditLog } from '../../access/audit-log.ts'
import type { Meter } from '../../access/meter.ts'
import { TooMany } from '../../access/too-many.ts'
import { Caller } from '../../access/caller.ts'
import { validate } from '../../base/protocol/validate.ts'
import { SECOND } from '../../base/duration.ts'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { newTraceId } from '../../base/trace-id.ts'
import { type SwitchInput, switchFields } from '../../assistant/tools/device-tools.ts'
import { maySwitch, type MqttConfig } from './config.ts'

const CALLER_ID = 'mqtt'
const LONGEST_DELAY_MS = 5 * SECOND
const MAX_COMMAND_BYTES = 200

export interface Target {
  readonly output: string
  readonly leaf: 'set' | 'level/set'
}

export interface CommandParts {
  readonly agent: Agent
  readonly meter: Meter
  readonly audit: AuditLog
}

/** Resolves to why it was not done, or to nothing if it was. */
export async function runCommand(
  { output, leaf }: Target,
  message: BrokerMessage,
  config: MqttConfig,
  { agent, meter, audit }: CommandParts,
): Promise<string | undefined> {
  const { setOutput } = agent.toolbox.tools
  const outputs = maySwitch(config, output) ? [`${agent.id}/${output}`] : []
  const caller = new Caller(
    CALLER_ID,
    new Map([
      ['use_tool', [setOutput.name]],
      ['switch', outputs],
      // A listed output is switched as if by hand, or a rule that holds it would undo the command at once.
      ['override', outputs],
    ]),
  )
  const reason = `${message.topic} ${message.payload.toString('utf8', 0, MAX_COMMAND_BYTES)}`
  try {
    meter.admit(caller)
    const command = readCommand(message, leaf)
    if (command instanceof Error) {
      const words = { request: reason, reply: command.message }
      audit.add({
        traceId: newTraceId(),
        caller: CALLER_ID,
        operation: setOutput.name,
        status: 'refused',
        ...words,
      })
      return command.message
    }
    const { value: action, result } = await agent.use(setOutput, { ...command, output }, { caller, reason })
    return action.outcome === 'done' ? undefined : result.text
  } catch (error) {
    if (error instanceof TooMany) audit.addRefusal(error.who, setOutput.name, '429')
    return codeOf(error) === 'FORBIDDEN'
      ? 'The broker may not switch it. List it under mqtt.outputs in the profile.'
      : messageOf(error)
  }
}

function readCommand(
  { payload, retained, delay }: BrokerMessage,
  leaf: Target['leaf'],
): Omit<SwitchInput, 'output'> | Error {
  if (retained) return new Error('A retained command is never run. Publish it without retain.')
  if (delay > LONGEST_DELAY_MS)
    return new Error('The command was held up on its way, so it was not run. Send it again.')
  if (payload.length > MAX_COMMAND_BYTES)
    return new Error(`A command has ${MAX_COMMAND_BYTES} bytes at most.`)
  const text = payload.toString().trim()
  if (leaf === 'level/set') return readLevel(text)
  if (/^(on|off)$/i.test(text)) return { on: text.toLowerCase() === 'on' }
  try {
    return validate(v.strictObject(switchFields), JSON.parse(text))
  } catch (error) {
    return error instanceof HerculesError
      ? error
      : new Error('Send ON, OFF, or JSON such as {"on":true,"for":"30s"}.')
  }
}

function readLevel(text: string): Omit<SwitchInput, 'output'> | Error {
  const percent = /^\d+(\.\d+)?$/.test(text) ? Number(text) : NaN
  return percent <= 100 ? { on: percent > 0, level: percent / 100 } : new Error('Send a level from 0 to 100.')
}
