/** One JSON exchange with a model server. Every way it can go wrong becomes a `Fault`. */
import { HOUR, SECOND } from '../../../base/duration.ts'
import { codeOf, messageOf } from '../../../base/errors.ts'
import { type HttpResponse, httpRequest } from '../../../base/http-client.ts'
import { traceHeaders } from '../../../base/trace-id.ts'
import { Fault } from '../fault.ts'
import { isRecord } from '../../tools/model-arguments.ts'
import { texts } from '../texts.ts'
import type { Text } from '../../../base/messages.ts'

const LONGEST_RETRY_AFTER_MS = HOUR
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)(UNREACH|DOWN)|EADDRNOTAVAIL)$/
const TLS_TROUBLE = /CERT|SSL|TLS|EPROTO|UNABLE_TO_VERIFY/
const TOO_LONG = /context (length|size|window)|input tokens|too many tokens|prompt is too long/i

export interface Exchange {
  readonly headers: Readonly<Record<string, string>>
  /** JSON text. Without it the request is a GET. */
  readonly body?: string
  readonly signal: AbortSignal
  readonly traceId?: string | undefined
}

export async function exchange(url: URL, { headers, body, signal, traceId }: Exchange): Promise<unknown> {
  const response = await httpRequest(url, {
    method: body === undefined ? 'GET' : 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json',
      ...traceHeaders(traceId),
      ...headers,
    },
    body,
    signal,
  }).catch((error: unknown) => {
    throw connectionFault(url, error)
  })
  const json = parse(response.body)
  const error = isRecord(json) ? json.error : undefined
  if (response.status >= 300 || error) throw refusal(response, error || json)
  if (json !== undefined) return json
  throw new Fault('passing', texts.notJson, { fix: texts.checkProxy })
}

/** Busy servers send blank lines or event-stream comments first, and may end a stream with an error. */
function parse(body: string): unknown {
  const content = body.replace(/^:.*$/gm, '').trim()
  const whole = tryJson(content)
  if (whole !== undefined) return whole
  const lastLine = content.split('\n').findLast(line => line.includes('{')) ?? ''
  const event = tryJson(lastLine.replace(/^data:/, ''))
  return isRecord(event) && event.error ? event : undefined
}

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function connectionFault({ origin }: URL, error: unknown): Fault {
  const code = codeOf(error) ?? ''
  if (NEVER_CONNECTED.test(code))
    return new Fault('passing', texts.unreachable({ origin, code }), { tokens: 0 })
  if (TLS_TROUBLE.test(code))
    return new Fault('misconfigured', texts.insecure({ origin, code }), { fix: texts.checkTls, tokens: 0 })
  return new Fault('passing', texts.brokeOff({ origin }), { said: messageOf(error) })
}

function refusal(response: HttpResponse, error: unknown): Fault {
  const fields = isRecord(error) ? error : { message: error ?? response.body }
  const said = [fields.message, fields.detail].find(words => typeof words === 'string') ?? ''
  // Some servers report an error under HTTP 200. The real status, if any, is then in the body.
  const inBody = [fields.httpCode, fields.code].map(Number).find(code => code >= 400 && code < 600)
  const status = response.status >= 300 ? response.status : inBody
  const cause = status ? texts.answered({ status }) : texts.reportedError
  const [kind, fix] = judge(status ?? 500, said)
  return new Fault(kind, cause, { said, fix, retryAfterMs: retryAfter(response), tokens: 0 })
}

function judge(status: number, said: string): [kind: Fault['kind'], fix?: Text] {
  if (status === 429) return ['passing', texts.raiseQuota]
  if (status === 413 || TOO_LONG.test(said)) return ['unanswerable']
  if (status === 403 && /moderation|flagged/i.test(said)) return ['unanswerable', texts.rephraseRequest]
  if (status === 402) return ['denied', texts.topUp]
  if (status === 401 || status === 403) return ['denied']
  if (status < 400) return ['misconfigured', texts.redirected]
  if (/does not support tools/.test(said)) return ['misconfigured', texts.needsTools]
  if (status === 404 || status === 405 || status === 501) return ['misconfigured']
  return status === 408 || status >= 500 ? ['passing', texts.serverLog] : ['rejected']
}

/** Reads Retry-After. A date is compared with the server's clock, since a Pi's may be wrong. */
function retryAfter({ headers }: HttpResponse): number | undefined {
  const value = headers['retry-after'] ?? ''
  const ms = /^\d+(\.\d+)?$/.test(value)
    ? Number(value) * SECOND
    : Date.parse(value) - Date.parse(headers.date ?? '')
  return ms > 0 ? Math.min(ms, LONGEST_RETRY_AFTER_MS) : undefined
}
