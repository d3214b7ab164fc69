import type { Agent, IncomingHttpHeaders, IncomingMessage } from 'node:http'
import type { Socket } from 'node:net'
import { HerculesError } from './errors.ts'
import { DIAL_OPTIONS } from './outgoing.ts'
import { causes } from './cause-texts.ts'

export interface HttpRequest {
  readonly method?: string
  readonly headers?: Readonly<Record<string, string>>
  readonly body?: string | Uint8Array
  /** Aborting closes the connection. It is required, because a peer can keep one open for ever. */
  readonly signal: AbortSignal
  readonly maxBytes?: number
  readonly agent?: Agent
  /** This runs once connected, before anything is sent. If it throws, nothing is sent. */
  readonly beforeSending?: (socket: Socket) => void
}

export interface HttpResponse {
  readonly status: number
  readonly headers: IncomingHttpHeaders
  readonly body: string
}

const DEFAULT_MAX_BYTES = 1024 * 1024

/**
 * One bounded exchange over `node:http`: the global `fetch` costs 18 MB of memory on first use.
 * Redirects are not followed, so a key goes only where it was meant to.
 */
export async function httpRequest(address: string | URL, options: HttpRequest): Promise<HttpResponse> {
  const { method = 'GET', headers = {}, body, signal, maxBytes = DEFAULT_MAX_BYTES } = options
  const url = new URL(address)
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http')
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(url, { ...DIAL_OPTIONS, method, headers, signal, agent: options.agent }, resolve)
    outgoing.on('error', reject).once('socket', socket => {
      try {
        options.beforeSending?.(socket)
        outgoing.end(body)
      } catch (error) {
        outgoing.destroy(error as Error)
      }
    })
  })
  return { status: response.statusCode ?? 0, headers: response.headers, body: await read(response, maxBytes) }
}

async function read(response: AsyncIterable<Buffer>, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of response) {
    size += chunk.length
    if (size > maxBytes) throw new HerculesError('REPLY_TOO_LARGE', causes.largeReply({ most: maxBytes }))
    chunks.push(chunk)
  }
  return Buffer.concat(chunks).toString('utf8')
}
