/** Says what a YAML error means. The parser's own messages are not used: they can quote a password. */
import type { ErrorCode, YAMLError } from 'yaml'
import type { Fault } from './tree.ts'
import type { Text } from '../messages.ts'
import { texts } from './texts.ts'

const CAUSES: Partial<Record<ErrorCode, Text>> = {
  BAD_DQ_ESCAPE: texts.backslash,
  BAD_INDENT: texts.indent,
  BAD_SCALAR_START: texts.firstSign,
  BLOCK_AS_IMPLICIT_KEY: texts.colonInValue,
  BLOCK_IN_FLOW: texts.comma,
  MULTIPLE_DOCS: texts.secondDocument,
  TAB_AS_INDENT: texts.tab,
}

export const NO_SPACE: Fault = { code: 'BAD_YAML', message: texts.noSpace }

/** Whether a key lacks the space after its colon: `gpio:17`, but not `http://host` or `06:30`. */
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

function causeOf(code: ErrorCode, message: string, line: string): Text {
  if (/^ *\t/.test(line)) return texts.tab
  if (/[“”„‘’]/.test(line)) return texts.curlyValue
  if (/closing .?quote/.test(message)) return texts.openQuote
  if (/end with a [}\]]/.test(message)) return texts.openBracket
  if (message.startsWith('Missing ,')) return texts.comma
  if (/^\s*[\w-]+\s*=/.test(line)) return texts.equalsSign
  return CAUSES[code] ?? texts.notYaml
}
