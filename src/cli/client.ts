import { OWNER_KEY_FILE } from '../access/data-folder.ts'
import { type Address, addressOf, hostAndPort, isLoopback } from '../base/protocol/address.ts'
import { DEFAULT_TIMEOUT_MS } from '../base/protocol/limits.ts'
import { AGENT_PORT, HEALTH_PATH } from '../base/protocol/manifest.ts'
import { codeOf, HerculesError, messageOf } from '../base/errors.ts'
import { type HttpRequest, httpRequest } from '../base/http-client.ts'
import { flag, parse, text } from './arguments.ts'
import { isInstalled } from './installed.ts'
import { keyIn, keyOnThisMachine } from './owner-key.ts'
import { printEither, usageError } from './terminal.ts'

export const REMOTE_OPTIONS = { url: text, data: text, fingerprint: text, json: flag } as const

type RemoteFlags = Partial<Record<'url' | 'data' | 'fingerprint', string | undefined>>

const MAX_REPLY_BYTES = 16 * 1024 * 1024

/** Where requests go, and how their connections are made and checked. */
interface Transport extends Pick<HttpRequest, 'agent' | 'beforeSending'> {
  readonly base: string
}

/** Calls a running agent or hub as its owner. A key crosses the network only inside TLS, to a pinned identity. */
export class Client {
  readonly #transport: Transport
  readonly #key: string | undefined

  constructor(transport: Transport, key?: string) {
    this.#transport = transport
    this.#key = key
  }

  /** The key is HERCULES_API_KEY, or the one in the agent's data folder if the agent is on this machine. */
  static async connect(
    { url = '127.0.0.1', data, fingerprint }: RemoteFlags,
    defaultPort = AGENT_PORT,
  ): Promise<Client> {
    const full = url.includes('://') ? url : `http://${url}`
    if (!/^https?:/i.test(full) || !URL.canParse(full)) {
      throw usageError(`--url ${url} is not an address. Write it as http://greenhouse.local:${defaultPort}.`)
    }
    if (fingerprint !== undefined && !/^[\da-f]{16,64}$/i.test(fingerprint)) {
      throw usageError(
        '--fingerprint takes at least the first 16 digits that `hercules-edge peers` shows on the agent.',
      )
    }
    const address = addressOf(full, defaultPort)
    const local = isLoopback(address.host)
    const plain = local && /^http:/i.test(full) && fingerprint === undefined
    const transport = plain
      ? { base: `http://${hostAndPort(address)}` }
      : await secureTransport(full, address, fingerprint?.toLowerCase())
    const given = process.env.HERCULES_API_KEY?.trim()
    if (given) return new Client(transport, given)

    const { agentId } = await new Client(transport).call<{ agentId: string }>('GET', HEALTH_PATH)
    // A key that was found automatically, not given by the user, is never sent to another machine.
    const key = data === undefined ? local && keyOnThisMachine(agentId) : keyIn(data)
    if (key) return new Client(transport, key)
    const fix = `Set HERCULES_API_KEY, or give --data its data folder, which holds ${OWNER_KEY_FILE}.`
    const orSudo = local && isInstalled() ? ' For the service on this machine, use sudo.' : ''
    throw new HerculesError('NO_KEY', `There is no key for the agent at ${transport.base}. ${fix}${orSudo}`)
  }

  async call<Result>(
    method: string,
    path: string,
    body?: object,
    waitMs = DEFAULT_TIMEOUT_MS,
  ): Promise<Result> {
    const { base, ...connection } = this.#transport
    const response = await httpRequest(base + path, {
      ...connection,
      method,
      headers: {
        ...(this.#key && { 'x-api-key': this.#key }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(waitMs + 5000),
      maxBytes: MAX_REPLY_BYTES,
    }).catch((error: unknown) => {
      throw codeOf(error) === 'WRONG_IDENTITY' ? error : noAgent(base, error)
    })
    const reply = jsonIn(response.body)
    if (response.status < 300 && reply) return reply as Result
    const { code = 'NO_AGENT', message = `What answers at ${base} is not a Hercules Edge agent.` } =
      reply?.error ?? {}
    const hint = response.status === 401 ? ' The command line sends HERCULES_API_KEY.' : ''
    throw new HerculesError(code, message + hint)
  }
}

/** How a command talks to the agent or hub that its flags name. */
interface RemoteCommand {
  /** Connects on first use, so that a mistake in the arguments is reported before a network error. */
  readonly call: Client['call']
  /** Prints a reply in words, or as it is under --json. */
  readonly show: <Reply>(reply: Reply, inWords: (reply: Reply) => string) => 0
}

export function remote(flags: RemoteFlags & { json: boolean }, defaultPort?: number): RemoteCommand {
  return {
    call: async (...call) => (await Client.connect(flags, defaultPort)).call(...call),
    show: (reply, inWords) => printEither(flags.json, reply, inWords),
  }
}

/** Reads `[VERB [ARGUMENT]...]` for a command whose default verb is `list`. `most` counts the verb too. */
export function remoteVerb(args: string[], most: number): RemoteCommand & { verb: string; rest: string[] } {
  const { values, positionals } = parse(args, REMOTE_OPTIONS, most)
  const [verb = 'list', ...rest] = positionals
  return { verb, rest, ...remote(values) }
}

async function secureTransport(
  url: string,
  address: Address,
  expected: string | undefined,
): Promise<Transport> {
  const [{ connectSecurely, secureAgent }, { cardOn }, { checkPin }] = await Promise.all([
    import('../access/secure-channel.ts'),
    import('../access/identity/card.ts'),
    import('./pins.ts'),
  ])
  const name = hostAndPort(address)
  const first = await connectSecurely(address, undefined).catch((error: unknown) => {
    // A proxy that serves several names may refuse a handshake that names none.
    if (/^https:/i.test(url) && expected === undefined) return undefined
    throw noAgent(name, error)
  })
  const card = first && cardOn(first)
  first?.destroy()
  const wrong = new HerculesError(
    'WRONG_IDENTITY',
    `What answers at ${name} is not the Hercules Edge agent that was expected. No key was sent.`,
  )
  if (card) {
    checkPin(name, card, expected)
    const beforeSending: Transport['beforeSending'] = socket => {
      if (cardOn(socket)?.fingerprint !== card.fingerprint) throw wrong
    }
    return { base: `http://${name}`, agent: secureAgent(address, undefined), beforeSending }
  }
  // This may be a hub behind an ordinary proxy, so its certificate is checked as a browser would.
  if (/^https:/i.test(url) && expected === undefined) return { base: url.replace(/\/+$/, '') }
  throw wrong
}

function noAgent(where: string, error: unknown): HerculesError {
  const fix = 'Start it, or give its address with --url.'
  return new HerculesError(
    'NO_AGENT',
    `No agent answers at ${where} (${codeOf(error) ?? messageOf(error)}). ${fix}`,
  )
}

function jsonIn(body: string): { error?: { code?: string; message?: string } } | undefined {
  try {
    return JSON.parse(body) as object
  } catch {
    return undefined
  }
}
