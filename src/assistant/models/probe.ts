import type { Clock } from '../../base/clock.ts'
import { messageOf } from '../../base/errors.ts'
import type { ProviderConfig } from './config.ts'
import { Fault } from './fault.ts'
import type { AssistantMessage, Message, ToolSpec } from './model.ts'
import { Provider } from './provider.ts'
import { quote } from './redact.ts'

export interface ProbeResult {
  readonly name: string
  readonly ok: boolean
  /** What happened, and after a failure, how to fix it. */
  readonly detail: string
  readonly ms: number
  readonly tokens: number
}

const TOOL: ToolSpec = {
  name: 'read_channel',
  description: 'Reads the current value of a sensor.',
  parameters: {
    type: 'object',
    properties: { channel: { type: 'string', enum: ['temperature'] } },
    required: ['channel'],
  },
}
const QUESTION: readonly Message[] = [
  {
    role: 'system',
    text: 'You look after a greenhouse. Read sensors with the tool. Answer in one sentence.',
  },
  { role: 'user', text: 'What is the temperature now?' },
]
const READING = '{"value":23.7,"unit":"°C"}'
const FIX = 'Choose a model that is better with tools.'

/** Has each provider call a tool, take its result and answer. The question and the reading are made up. */
export function probeProviders(providers: readonly ProviderConfig[], clock: Clock): Promise<ProbeResult[]> {
  return Promise.all(providers.map(config => probe(config, clock)))
}

async function probe(config: ProviderConfig, clock: Clock): Promise<ProbeResult> {
  const provider = new Provider(config, clock)
  const started = clock.monotonic()
  let tokens = 0
  const result = (ok: boolean, detail: string): ProbeResult => {
    return { name: provider.name, ok, detail, ms: Math.round(clock.monotonic() - started), tokens }
  }
  try {
    const answer = await roundTrip(async messages => {
      const completion = await provider.complete({ messages, tools: [TOOL] })
      tokens += completion.tokens
      return completion.message
    })
    return result(true, `It called a tool and answered: "${quote(answer, config)}"`)
  } catch (error) {
    if (error instanceof Fault) tokens += error.details.tokens ?? 0
    return result(false, messageOf(error))
  }
}

async function roundTrip(ask: (messages: readonly Message[]) => Promise<AssistantMessage>): Promise<string> {
  const calling = await ask(QUESTION)
  const calls = calling.toolCalls
  if (calls.length === 0) throw new Fault('garbled', `It answered without calling the tool. ${FIX}`)
  if (calls.some(call => call.name !== TOOL.name || typeof call.arguments !== 'object')) {
    throw new Fault('garbled', `Its tool call was malformed. ${FIX}`)
  }
  const results = calls.map(({ id, name }): Message => ({ role: 'tool', callId: id, name, text: READING }))
  const answer = await ask([...QUESTION, calling, ...results])
  if (answer.toolCalls.length > 0)
    throw new Fault('garbled', `It ignored the tool's result and called again. ${FIX}`)
  return answer.text
}
