import { once } from 'node:events'
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { OWNER } from '../../../src/access/caller.ts'
import { HerculesError } from '../../../src/base/errors.ts'
import { Effects } from '../../../src/assistant/tools/tool.ts'
import { startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'

/** A `tools:` section. Each tool gets a description. */
export function toolsYaml(tools) {
  const described = Object.entries(tools).map(([name, tool]) => [name, { description: name, ...tool }])
  return `tools: ${JSON.stringify(Object.fromEntries(described)).replaceAll('$', '$$$$')}\n`
}

export function contextOf(rig, { caller = OWNER, origin } = {}) {
  const request = { id: 'r', deadline: rig.clock.monotonic() + 300_000, conversation: '', origin }
  return { caller, traceId: 't', reason: 'test', byModel: false, effects: new Effects(), request }
}

/** Calls a tool as the owner's own skill would. A refusal comes back as `{ error, message }`. */
export async function call(rig, name, input = {}, context = contextOf(rig)) {
  const { toolbox } = rig.runtime.agent
  try {
    return await toolbox.use(toolbox.find(name, context), input, context)
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    return { error: error.code, message: error.message }
  }
}

export async function startWithTools(t, tools, options = {}) {
  const rig = await startRig(t, toolsYaml(tools), options)
  return { rig, use: (name, input?) => call(rig, name, input) }
}

/** A new folder with these files. One that starts with `#!` is executable. */
export function folderWith(files = {}) {
  const folder = realpathSync(scratchFolder())
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 })
  }
  return folder
}

/** A loopback server. `answer(request, response)` returns the body, or nothing if it sees to the response itself. */
export async function startServer(t, answer = (_request, _response): unknown => 'ok') {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming
    requests.push({ method, url, headers, body: await text(incoming) })
    const body = answer(requests.at(-1), response)
    if (body !== undefined) response.end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => new Promise(resolve => server.close(resolve).closeAllConnections())
  t.teardown(close)
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close }
}
