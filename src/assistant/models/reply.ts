/** Turns what any provider answered into a message that the planner can trust the shape of. */
import type { Prompt, RawCall, RawReply } from './dialects/dialect.ts'
import { Fault } from './fault.ts'
import type { AssistantMessage, ToolCall } from './model.ts'
import { texts } from './texts.ts'

/** A cautious estimate: English has about four bytes per token, and Russian about six. */
const BYTES_PER_TOKEN = 3
const USABLE_ID = /^[\w.:-]{1,64}$/
/** How Qwen, Llama, Mistral, YandexGPT, DeepSeek and GPT-OSS write a call, seen when a server fails to parse it. */
const CALL_MARKUP =
  /<\/?tool_call>|<function[=_]|<\|python_tag\|>|\[TOOL_(?:CALLS|CALL_START|REQUEST)\]|<[|｜](?:tool[_▁]call|DSML)|<\|channel\|>/
/** Finds a name written like a tool call: as a JSON value, or before brackets, an object or `key=`. */
const WRITTEN_CALL =
  /["'](?:name|tool|function|action)["']\s*:\s*["']([\w-]+)["']|(?<![\w-])([\w-]{1,64})(?=\((?:[)"'{]|\w+\s*[=:,)])|["\s:]{0,9}\{\s*["'\w]+\s*:| \w+=)/g

export function estimateTokens(content: Prompt | RawReply): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(content)) / BYTES_PER_TOKEN)
}

export function readReply(reply: RawReply, prompt: Prompt): { message: AssistantMessage; tokens: number } {
  const tokens = reply.tokens || estimateTokens(prompt) + estimateTokens(reply)
  if (reply.ending === 'filtered') {
    throw new Fault('unanswerable', texts.filtered, { tokens, fix: texts.rephrase })
  }
  if (reply.ending === 'truncated') {
    throw new Fault('unanswerable', texts.truncated, { tokens, fix: texts.raiseMaxTokens })
  }
  const spoken = withoutThoughts(reply.text)
  // A call left in the text is never run: the model may only be quoting one.
  const text = holdsCall(spoken, prompt) ? '' : spoken
  if (!text && reply.calls.length === 0) {
    const cause = spoken ? texts.callAsText : texts.empty
    throw new Fault('garbled', cause, { tokens, fix: texts.betterWithTools })
  }
  const reasoning = reply.reasoning ? { reasoning: reply.reasoning } : {}
  return {
    message: { role: 'assistant', text, toolCalls: readCalls(reply.calls, prompt), ...reasoning },
    tokens,
  }
}

/** Removes `<think>` text. The opening tag may have been in the prompt, and the closing one be missing. */
function withoutThoughts(text: string): string {
  const afterThoughts = text.split(/<\/think(?:ing)?>/).at(-1) ?? ''
  return afterThoughts.replace(/<think(?:ing)?>.*/s, '').trim()
}

function holdsCall(text: string, { tools }: Prompt): boolean {
  const named = [...text.matchAll(WRITTEN_CALL)].map(([, asValue, asCallee]) => asValue ?? asCallee)
  return CALL_MARKUP.test(text) || tools.some(tool => named.includes(tool.name))
}

function readCalls(calls: readonly RawCall[], { messages }: Prompt): ToolCall[] {
  const earlier = messages.flatMap(message => (message.role === 'assistant' ? message.toolCalls : []))
  const taken = new Set(earlier.map(call => call.id))
  return calls.map(({ name, extra, ...call }) => {
    let id = call.id && USABLE_ID.test(call.id) ? call.id : undefined
    // A made-up id has nine letters and digits, which even the strictest servers accept.
    for (let n = taken.size + 1; !id || taken.has(id); n++) id = `call${String(n).padStart(5, '0')}`
    taken.add(id)
    return { id, name, arguments: readArguments(call.arguments), ...(extra && { extra }) }
  })
}

function readArguments(written: unknown): unknown {
  if (typeof written !== 'string') return written ?? {}
  try {
    return readArguments(JSON.parse(written.trim() || '{}'))
  } catch {
    return written
  }
}
