import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { dataFolder, dataHome, OWNER_KEY_FILE } from '../app/data-folder.ts'
import { readLastProfile } from '../app/last-profile.ts'
import { DEFAULT_TIMEOUT_MS } from '../protocol/limits.ts'
import { AGENT_PORT, HEALTH_PATH } from '../protocol/manifest.ts'
import { codeOf, HerculesError, messageOf } from '../runtime/errors.ts'
import { readIfThere } from '../runtime/files.ts'
import { httpRequest } from '../runtime/http-client.ts'
import { flag, text } from './arguments.ts'
import { usageError } from './terminal.ts'

export const REMOTE_OPTIONS = { url: text, data: text, json: flag } as const

const MAX_REPLY_BYTES = 16 * 1024 * 1024

/** Calls a running agent as its owner. */
export class Client {
  readonly #origin: string
  readonly #key: string | undefined

  constructor(origin: string, key?: string) {
    this.#origin = origin
    this.#key = key
  }

  /** The key is HERCULES_API_KEY, or the one in the agent's data folder if the agent is on this machine. */
  static async connect({
    url,
    data,
  }: {
    url?: string | undefined
    data?: string | undefined
  }): Promise<Client> {
    const origin = originOf(url ?? `127.0.0.1:${AGENT_PORT}`)
    const key = process.env.HERCULES_API_KEY?.trim() || (await storedKey(origin, data))
    if (key) return new Client(origin, key)
    const fix = `Set HERCULES_API_KEY, or give --data the agent's data folder, which holds ${OWNER_KEY_FILE}.`
    throw new HerculesError('NO_KEY', `There is no key for the agent at ${origin}. ${fix}`)
  }

  async call<Result>(method: string, path: string, body?: object): Promise<Result> {
    const response = await httpRequest(this.#origin + path, {
      method,
      headers: {
        ...(this.#key && { 'x-api-key': this.#key }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(DEFAULT_TIMEOUT_MS + 5000),
      maxBytes: MAX_REPLY_BYTES,
    }).catch((error: unknown) => {
      const fix = 'Start it, or give its address with --url.'
      throw new HerculesError(
        'NO_AGENT',
        `No agent answers at ${this.#origin} (${codeOf(error) ?? messageOf(error)}). ${fix}`,
      )
    })
    const reply = jsonIn(response.body)
    if (response.status < 300 && reply) return reply as Result
    const { code = 'NO_AGENT', message = `What answers at ${this.#origin} is not a Hercules Edge agent.` } =
      reply?.error ?? {}
    const hint = response.status === 401 ? ' The command line sends HERCULES_API_KEY.' : ''
    throw new HerculesError(code, message + hint)
  }
}

function originOf(address: string): string {
  const url = /^https?:\/\//i.test(address)
    ? address
    : `http://${/:\d+$/.test(address) ? address : `${address}:${AGENT_PORT}`}`
  if (URL.canParse(url)) return new URL(url).origin
  throw usageError(`--url ${address} is not an address. Write it as http://greenhouse.local:${AGENT_PORT}.`)
}

function jsonIn(body: string): { error?: { code?: string; message?: string } } | undefined {
  try {
    return JSON.parse(body) as object
  } catch {
    return undefined
  }
}

async function storedKey(origin: string, data: string | undefined): Promise<string | undefined> {
  const keyIn = (folder: string): string | undefined => readIfThere(join(folder, OWNER_KEY_FILE))?.trim()
  const { agentId } = await new Client(origin).call<{ agentId: string }>('GET', HEALTH_PATH)
  if (data !== undefined) return keyIn(data)
  // A key that was merely found never leaves the machine.
  if (!/^(127(\.\d+){3}|localhost|\[::1\])$/.test(new URL(origin).hostname)) return undefined
  const home = dataHome(process.env)
  const others = existsSync(home) ? readdirSync(home).map(name => join(home, name)) : []
  const folder = [dataFolder(undefined, false, process.env), ...others].find(
    it => readLastProfile(it)?.agentId === agentId,
  )
  return folder && keyIn(folder)
}
