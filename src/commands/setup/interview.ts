/** Questions on the terminal, whose answers may also come from a pipe, one a line. */
import { createInterface, type Interface } from 'node:readline'
import { Writable } from 'node:stream'
import { HerculesError } from '../../base/errors.ts'
import { printError, usageError } from '../../cli/terminal.ts'

export interface Question {
  readonly text: string
  /** The value of a blank answer. The prompt shows it unless the answer is hidden. */
  readonly fallback?: string | undefined
  /** What is typed is not shown, and keeps its spaces. */
  readonly hidden?: boolean
  /** Returns the answer to use, or throws a `HerculesError` that says what is wrong with it. */
  readonly read: (answer: string) => string
}

export class Interview {
  readonly #isTyped = process.stdin.isTTY
  readonly #terminal: Interface
  readonly #lines: AsyncIterator<string, undefined>
  #muted = false

  constructor() {
    const output = new Writable({
      write: (chunk: Buffer, _, done) => {
        if (!this.#muted) process.stderr.write(chunk)
        done()
      },
    })
    this.#terminal = createInterface({
      input: process.stdin,
      output,
      terminal: this.#isTyped,
      historySize: 0,
      crlfDelay: Infinity,
    })
    this.#lines = this.#terminal[Symbol.asyncIterator]()
  }

  /** Repeats the question after a wrong answer, except on a pipe, whose next line is another answer. */
  async ask(question: Question): Promise<string | undefined> {
    for (;;) {
      const answer = (await this.#answerTo(question)) || question.fallback
      try {
        return answer ? question.read(answer) : undefined
      } catch (error) {
        if (!(error instanceof HerculesError)) throw error
        if (!this.#isTyped) throw usageError(`${question.text}: ${error.message}`)
        printError(error.message)
      }
    }
  }

  close(): void {
    this.#terminal.close()
  }

  async #answerTo({ text, fallback, hidden = false }: Question): Promise<string> {
    const prompt = `${text}${fallback && !hidden ? ` [${fallback}]` : ''}: `
    if (this.#isTyped) {
      this.#terminal.setPrompt(prompt)
      this.#terminal.prompt()
    }
    this.#muted = hidden
    const { value } = await this.#lines.next()
    this.#muted = false
    if (!this.#isTyped) printError(prompt.trimEnd())
    else if (hidden || value === undefined) printError('')
    if (this.#isTyped && value === undefined) throw new HerculesError('CANCELLED', 'Nothing was written.')
    return (hidden ? value : value?.trim()) ?? ''
  }
}
