/** Proxy requests and responses as Markdown: a heading, then the fields as YAML. */
import { Lexer, parse, stringify, YAMLError } from 'yaml'
import { tooDeepAt } from '../../../base/profile/yaml-depth.ts'
import { validate } from '../../../base/protocol/validate.ts'
import {
  type Answer,
  answerSchema,
  type ProxyRequest,
  proxyRequestSchema,
  type ProxyResponse,
} from './proxy.ts'
import { linesOf, meantFor, namesIn, readTypedFields, type TypedField, wrongAt } from './typed-fields.ts'

export const MAX_RESPONSE_BYTES = 1024 * 1024
/** Tokens are limited, as the parser keeps an error for each and compares keys in quadratic time. */
const MAX_RESPONSE_TOKENS = 50_000

const REQUEST_FIELDS = Object.keys(proxyRequestSchema.entries)
/** A code fence or a rule round the fields. To YAML, the heading is already a comment. */
const DECORATION = /^(```\w*|~~~\w*|-{3,}|={3,})\s*$/

export function readRequest(markdown: string): ProxyRequest {
  const fields = readTypedFields(undecorated(markdown), 1, REQUEST_FIELDS)
  return validate(
    proxyRequestSchema,
    Object.fromEntries(fields.map(field => [field.name, requestValue(field)])),
  )
}

export function writeRequest(request: ProxyRequest): string {
  return document('Proxy request', request)
}

export function writeResponse(response: ProxyResponse): string {
  return document('Proxy response', response)
}

/** The fields that every response has. */
export function readResponse(markdown: string): Answer {
  const fields = yamlIn(undecorated(markdown).join('\n'))
  return validate(answerSchema, typeof fields === 'object' && fields !== null ? fields : {})
}

function yamlIn(source: string): unknown {
  const deep = tooDeepAt(source)
  if (deep) throw wrongAt(deep.line, 'this is nested too deeply. Check the brackets.')
  const tokens = new Lexer().lex(source)
  for (let count = 0; !tokens.next().done;)
    if (++count > MAX_RESPONSE_TOKENS)
      throw wrongAt(
        1,
        `there are over ${MAX_RESPONSE_TOKENS} values and marks. Give the file as the agent wrote it.`,
      )
  try {
    // Aliases are refused, since an agent writes none and resolving many takes quadratic time.
    return parse(source, { logLevel: 'error', maxAliasCount: 0, prettyErrors: false })
  } catch (error) {
    const line = error instanceof YAMLError ? source.slice(0, error.pos[0]).split('\n').length : 1
    throw wrongAt(line, 'this is not YAML. Give the file as the agent wrote it.')
  }
}

function requestValue(field: TypedField): unknown {
  const { name, line, value } = field
  if (!REQUEST_FIELDS.includes(name)) {
    const meant = meantFor(field, REQUEST_FIELDS)
    throw wrongAt(
      line,
      `there is no such field. ${meant ? `Did you mean ${meant}?` : `Use ${REQUEST_FIELDS.join(', ')}.`}`,
    )
  }
  if (value === undefined) return undefined
  return name === 'target' ? namesIn(field) : [value].flat().join('; ')
}

/** Blank lines take the place of what is removed, so that errors name the right line. */
function undecorated(markdown: string): string[] {
  const lines = linesOf(markdown)
  const underlined = (index: number): boolean => /^={3,}\s*$/.test(lines[index + 1] ?? '')
  return lines.map((line, index) => (DECORATION.test(line) || underlined(index) ? '' : line))
}

function document(heading: string, fields: object): string {
  return `# ${heading}\n\n${stringify(fields, { lineWidth: 0, aliasDuplicateObjects: false })}`
}
