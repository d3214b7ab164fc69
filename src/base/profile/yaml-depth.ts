import { Lexer, LineCounter, Parser } from 'yaml'

const MAX_OPEN_WHILE_PARSING = 128

/**
 * Where YAML first nests too deeply to be parsed, if it does. Building a document recurses, and a stack that
 * overflows there can abort the whole process.
 */
export function tooDeepAt(source: string): { line: number; column: number } | undefined {
  const lines = new LineCounter()
  const parser = new Parser(lines.addNewLine)
  lines.addNewLine(0)
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme))
    if (parser.stack.length <= MAX_OPEN_WHILE_PARSING) continue
    const { line, col: column } = lines.linePos(parser.offset)
    return { line, column }
  }
  return undefined
}
