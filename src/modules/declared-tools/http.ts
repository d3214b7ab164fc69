import { parseJson } from '../../base/protocol/validate.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { httpRequest, type HttpResponse } from '../../base/http-client.ts'
import { traceHeaders } from '../../base/trace-id.ts'
import type { HttpDeclaration } from './declaration.ts'
import { secretsOf } from './http-secrets.ts'
import { clip, MAX_EXCERPT_LENGTH, MAX_OUTPUT_LENGTH, withoutOwnSecrets, withoutSecrets } from './output.ts'
import type { ToolRunner, Surroundings } from './runner.ts'
import { fill, fillJson, type Value, type Values } from './template.ts'

/** A whole number that JavaScript would round, such as a 64-bit id. */
const TOO_LONG_A_NUMBER = /[:,[]\s*-?\d{16}/

export function prepareHttp(tool: HttpDeclaration, { isOwnSecret }: Surroundings): ToolRunner {
  const secrets = secretsOf(tool, isOwnSecret)
  return async (values, signal, traceId) => {
    const { status, body } = await send(tool, values, signal, traceId)
    if (status >= 300 && status < 400) {
      const fix = "Redirects are not followed: put the final address in the tool's url."
      throw new HerculesError('REDIRECTED', `The server answered ${status}. ${fix}`)
    }
    if (body.includes('\0'))
      throw new HerculesError('NOT_TEXT', `The server answered ${status}, but not with text. Check the url.`)
    // Parsing and rewriting the JSON undoes any escapes that would keep a secret from being masked.
    const parsed = jsonIn(body)
    const plain = parsed === undefined ? body : JSON.stringify(parsed)
    const text = withoutOwnSecrets(withoutSecrets(plain, secrets), isOwnSecret)
    if (status >= 400)
      throw new HerculesError(
        'HTTP_ERROR',
        `The server answered ${status}: ${clip(text, MAX_EXCERPT_LENGTH).text}`,
      )
    const json = text.length <= MAX_OUTPUT_LENGTH ? jsonIn(text) : undefined
    return json === undefined ? { status, ...clip(text) } : { status, json }
  }
}

async function send(
  tool: HttpDeclaration,
  values: Values,
  signal: AbortSignal,
  traceId: string,
): Promise<HttpResponse> {
  const { method, maxBytes } = tool
  const [path = '', query = ''] = tool.url.split(/(?=\?)(.*)/)
  const url = fill(path, values, inPath) + fill(query, values, encodeURIComponent)
  const body = tool.body && fillJson(tool.body, values)
  const headers = {
    ...traceHeaders(traceId),
    ...(body && { 'content-type': 'application/json', 'content-length': String(Buffer.byteLength(body)) }),
    ...Object.fromEntries(
      Object.entries(tool.headers).map(([name, value]) => [name, fill(value, values, inHeader)]),
    ),
  }
  try {
    return await httpRequest(url, { method, headers, body, signal, maxBytes })
  } catch (error) {
    if (error instanceof HerculesError)
      throw new HerculesError(error.code, `${error.message} Ask for less, or raise the tool's maxBytes.`)
    // Only the error's code is given, since Node's message can quote an address that holds a key.
    const cause = `The server did not answer (${codeOf(error) ?? 'no reason given'}).`
    throw new HerculesError('UNREACHABLE', `${cause} Check the tool's url and the network.`)
  }
}

/** Refuses `.` and `..` segments: encoding keeps dots, and some servers decode slashes before resolving. */
function inPath(value: Value): string {
  if (/(^|[/\\])\.\.?($|[/\\;])/.test(String(value)))
    throw new HerculesError('BAD_REQUEST', 'An argument cannot be . or .. in a path. Give a name.')
  return encodeURIComponent(value)
}

/** Escapes a header's value, since a line break would add a header, and ; , = or " would add a field. */
function inHeader(value: Value): string {
  return String(value).replace(/[^\w .:/@+-]+/g, encodeURIComponent)
}

function jsonIn(text: string): unknown {
  try {
    return TOO_LONG_A_NUMBER.test(text) ? undefined : parseJson(text)
  } catch {
    return undefined
  }
}
