/** Says what a YAML error means. The parser's own messages are not used: they can quote a password. */
import type { ErrorCode, YAMLError } from 'yaml'
import type { Fault } from './tree.ts'

const QUOTE = 'Put the whole value in "straight quotes".'
const INDENT = 'Line this key up with its neighbours, using spaces, and close every { and [ above it.'
const LAYOUT = `Write "key: value", one to a line or inside { }. ${INDENT}`

const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: `A backslash is special inside "double quotes". Use 'single quotes'.`,
  BAD_INDENT: `The indentation is off, or a bracket is left open. ${INDENT}`,
  BAD_SCALAR_START: `A value cannot start with this sign. ${QUOTE}`,
  BLOCK_AS_IMPLICIT_KEY: `Either the value holds ": ", or the next line is indented too far. ${QUOTE} Or line the keys up.`,
  BLOCK_IN_FLOW: `A comma is missing between the entries in { } or [ ], or a value holds ": ". Add the comma, or quote the value.`,
  MULTIPLE_DOCS: 'A second document starts here. Remove the --- line, or split the file and use extends.',
  TAB_AS_INDENT: 'This line is indented with a tab. Use spaces.',
}

export const NO_SPACE: Fault = {
  code: 'BAD_YAML',
  message: 'There is no space after the colon. Write "key: value".',
}

/** `gpio:17`, but not `http://host` or `06:30`. */
export function lacksSpace(text: string): boolean {
  return /^\s*(- +)?\p{L}[\p{L}\d_-]*:[^\s/]/u.test(text)
}

/** `unit: %` and `chat: @me` break YAML's rules but can mean only one thing, and the parser reads them. */
export function isHarmless({ code, pos }: YAMLError, source: string): boolean {
  return code === 'BAD_SCALAR_START' && /[%@]/.test(source.charAt(pos[0]))
}

export function explain({ code, message }: YAMLError, line: string): Fault {
  if (code !== 'TAB_AS_INDENT' && lacksSpace(line)) return NO_SPACE
  return { code: 'BAD_YAML', message: causeOf(code, message, line) }
}

function causeOf(code: ErrorCode, message: string, line: string): string {
  if (/^ *\t/.test(line)) return CAUSES.TAB_AS_INDENT ?? LAYOUT
  if (/[“”„‘’]/.test(line)) return `Curly quotes do not protect a value. ${QUOTE}`
  if (/closing .?quote/.test(message)) return 'A quote is opened and never closed. Close it.'
  if (/end with a [}\]]/.test(message)) return 'A { or [ on or above this line is never closed. Close it.'
  if (message.startsWith('Missing ,')) return CAUSES.BLOCK_IN_FLOW ?? LAYOUT
  if (/^\s*[\w-]+\s*=/.test(line)) return 'A profile is YAML. Write "key: value", not "key = value".'
  return CAUSES[code] ?? `This is not valid YAML. ${LAYOUT} Quote a value that starts with a sign.`
}
