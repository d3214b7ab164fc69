/** What each API answers and what it refuses, for the model server. It shares no code with src/. */
export const FOLDER = 'b1gtestfolder'

/** Arguments given as a string go on the wire as that string, in any dialect. An id of null is left out. */
type Call = [name: string, args?: unknown, id?: string | null]

export interface Step {
  text?: string
  call?: Call
  calls?: Call[]
  reasoning?: string
  ending?: 'truncated' | 'filtered'
  /** The usage to report: 100 by default, none if null. */
  tokens?: number | null
  /** An error in the dialect's own shape, with `message`. */
  status?: number
  message?: string
  headers?: Record<string, string>
  /** Never answers. `keep-alive` sends the headers and blank lines first. */
  hang?: true | 'keep-alive'
  /** Drops the connection. */
  reset?: true
  /** Sent before the body. */
  padding?: string
  /** Sent in place of the body: `garbage` as it is, `body` as JSON. */
  garbage?: string
  body?: unknown
}

let issued = 0
const isObject = value => typeof value === 'object' && value !== null && !Array.isArray(value)
const firstRefusal = (...checks) => checks.find(([broken]) => broken)?.slice(1)
const wrongFolder = (uri, folder) => !folder || !uri?.startsWith(`gpt://${folder}/`)

function holdsJsonObject(text) {
  try {
    return typeof text === 'string' && isObject(JSON.parse(text))
  } catch {
    return false
  }
}

function refuseChat({ body: { model, messages, tools } }, { reasoning }, { repeatedIds = false } = {}) {
  const calls = messages.flatMap(message => message.tool_calls ?? [])
  const ids = calls.map(call => call.id)
  const answered = messages.filter(message => message.role === 'tool').map(message => message.tool_call_id)
  const assistant = messages.filter(message => message.role === 'assistant')
  return firstRefusal(
    [!model, 400, 'you must provide a model parameter'],
    [tools?.length === 0 || messages.some(message => message.tool_calls?.length === 0), 400, 'empty array'],
    [tools?.some(tool => tool.type !== 'function' || !tool.function?.name), 400, 'invalid tool'],
    [calls.some(call => !call.id || !holdsJsonObject(call.function.arguments)), 400, 'invalid tool call'],
    [!repeatedIds && new Set(ids).size < ids.length, 400, 'duplicate tool call id'],
    [ids.join() !== answered.join(), 400, 'each tool call needs a tool message with its tool_call_id'],
    [
      reasoning === 'required' && tools && assistant.some(message => !message.reasoning_content),
      400,
      'The reasoning_content in the thinking mode must be passed back to the API.',
    ],
    [
      reasoning === 'refused' && assistant.some(message => 'reasoning_content' in message),
      400,
      "property 'reasoning_content' is unsupported",
    ],
  )
}

function chatReply({ text, calls, reasoning, ending, tokens }, idOf) {
  const toolCalls = calls.map(([name, args = {}, id = idOf(name)]) => ({
    id: id ?? undefined,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }))
  const called = calls.length > 0
  const message = {
    role: 'assistant',
    content: text,
    reasoning_content: reasoning,
    tool_calls: called ? toolCalls : undefined,
  }
  const reason =
    { truncated: 'length', filtered: 'content_filter' }[ending] ?? (called ? 'tool_calls' : 'stop')
  return {
    choices: [{ index: 0, message, finish_reason: reason }],
    usage:
      tokens === null ? undefined : { prompt_tokens: tokens - 1, completion_tokens: 1, total_tokens: tokens },
  }
}

const openai = {
  refuse: (request, options) => refuseChat(request, options),
  reply: step => chatReply({ ...step, text: step.text || null }, () => `call_${++issued}`),
  error: (code, message) => ({ error: { code, message } }),
}

const yandexOpenai = {
  refuse: (request, options) =>
    firstRefusal(
      [!request.headers.authorization?.startsWith('Bearer '), 401, 'Unauthenticated'],
      [wrongFolder(request.body.model, request.headers['openai-project']), 400, 'folder ID does not match'],
    ) ?? refuseChat(request, options, { repeatedIds: true }),
  reply: step => chatReply(step, name => name),
  error: openai.error,
}

const yandexNative = {
  refuse({ headers, body: { modelUri, messages, tools } }) {
    const callsOf = message => message?.toolCallList?.toolCalls ?? []
    const resultsOf = message => message?.toolResultList?.toolResults ?? []
    const parts = message => [message.text, message.toolCallList, message.toolResultList].filter(Boolean)
    return firstRefusal(
      [!/^(Api-Key (?!t1\.)|Bearer t1\.)/.test(headers.authorization), 401, 'Unknown api key'],
      [wrongFolder(modelUri, headers['x-folder-id']), 400, 'folder ID does not match'],
      [tools?.some(tool => !tool.function?.name), 400, 'invalid tool'],
      [
        messages.some(({ role }) => !['system', 'user', 'assistant'].includes(role)),
        400,
        'invalid message role',
      ],
      [
        messages.some(message => parts(message).length !== 1),
        400,
        'a message holds exactly one kind of content',
      ],
      [
        messages.flatMap(callsOf).some(call => !isObject(call.functionCall.arguments)),
        400,
        'arguments must be a Struct',
      ],
      [
        messages.flatMap(resultsOf).some(result => typeof result.functionResult.content !== 'string'),
        400,
        'content must be a string',
      ],
      [
        messages.some((message, i) => callsOf(message).length !== resultsOf(messages[i + 1]).length),
        400,
        'results must follow their calls',
      ],
    )
  },
  reply({ text, calls, ending, tokens }) {
    const toolCalls = calls.map(([name, args = {}]) => ({ functionCall: { name, arguments: args } }))
    const called = calls.length > 0
    const message = { role: 'assistant', ...(called ? { toolCallList: { toolCalls } } : { text }) }
    const status =
      { truncated: 'TRUNCATED_FINAL', filtered: 'CONTENT_FILTER' }[ending] ??
      (called ? 'TOOL_CALLS' : 'FINAL')
    const usage =
      tokens === null
        ? undefined
        : { inputTextTokens: `${tokens - 1}`, completionTokens: '1', totalTokens: `${tokens}` }
    return {
      result: {
        alternatives: [{ message, status: `ALTERNATIVE_STATUS_${status}` }],
        usage,
        modelVersion: '1',
      },
    }
  },
  error: (httpCode, message) => ({ error: { httpCode, message, details: [] } }),
}

const ollama = {
  refuse({ body }, { models }) {
    const installed = models?.find(model => model.name === body.model)
    const calls = body.messages.flatMap(message => message.tool_calls ?? [])
    const overflows = JSON.stringify(body.messages).length / 4 > (body.options?.num_ctx ?? 4096)
    return firstRefusal(
      [
        calls.some(call => !isObject(call.function.arguments)),
        400,
        'cannot unmarshal string into Go struct field',
      ],
      [models && !installed, 404, `model '${body.model}' not found`],
      [
        body.tools?.length && installed?.capabilities.includes('tools') === false,
        400,
        `${body.model} does not support tools`,
      ],
      [
        body.think === true && !installed?.capabilities.includes('thinking'),
        400,
        `${body.model} does not support thinking`,
      ],
      [overflows && body.truncate === false, 400, 'the input length exceeds the context length'],
    )
  },
  /** A malformed call, or one to a tool that was not declared, is swallowed. */
  reply({ text, calls, reasoning, ending, tokens }, { body }) {
    const toolCalls = calls
      .filter(([name, args = {}]) => isObject(args) && body.tools?.some(tool => tool.function.name === name))
      .map(([name, args = {}, id = `call_${++issued}`], index) => ({
        id: id ?? undefined,
        function: { index, name, arguments: args },
      }))
    return {
      model: body.model,
      message: {
        role: 'assistant',
        content: text,
        thinking: reasoning,
        tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
      },
      done: true,
      done_reason: ending === 'truncated' ? 'length' : 'stop',
      ...(tokens === null ? {} : { prompt_eval_count: tokens - 1, eval_count: 1 }),
    }
  },
  error: (_, error) => ({ error }),
}

export const dialects = { openai, ollama, 'yandex-openai': yandexOpenai, 'yandex-native': yandexNative }
