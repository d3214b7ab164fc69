import { HerculesError } from '../errors.ts'
import { httpRequest } from '../http-client.ts'
import { traceHeaders } from '../trace-id.ts'
import { causes } from '../cause-texts.ts'

export interface Destination {
  readonly url: string
  readonly token?: string | undefined
  readonly traceId?: string | undefined
}

/** These statuses mean that the message will never be taken. Others, as for a wrong token, can be mended. */
const REJECTIONS = [400, 413, 415, 422]

export async function postJson(
  { url, token, traceId }: Destination,
  body: object,
  signal: AbortSignal,
): Promise<void> {
  const headers = {
    'content-type': 'application/json',
    ...(token && { authorization: `Bearer ${token}` }),
    ...traceHeaders(traceId),
  }
  const { status } = await httpRequest(url, { method: 'POST', headers, body: JSON.stringify(body), signal })
  if (status >= 200 && status < 300) return
  const code = REJECTIONS.includes(status) ? 'REJECTED' : 'NOT_DELIVERED'
  throw new HerculesError(code, causes.refused({ status }))
}
