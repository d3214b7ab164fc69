/** Proxy requests and responses as Markdown: a heading, then the fields as YAML. */
import { parse, stringify } from 'yaml'
import { validate } from '../validate.ts'
import {
  type Answer,
  answerSchema,
  type ProxyRequest,
  proxyRequestSchema,
  type ProxyResponse,
} from './proxy.ts'
import { linesOf, meantFor, namesIn, readTypedFields, type TypedField, wrongAt } from './typed-fields.ts'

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

export function readResponse(markdown: string): Answer {
  return validate(answerSchema, parse(undecorated(markdown).join('\n')))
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
