import { HerculesError } from '../../base/errors.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'

const SPACE = /\s*/y
const QUOTED = 20

/** Walks through a text, and says where it was when something went wrong. */
export class Scanner {
  readonly #text: string
  #position = 0

  constructor(text: string) {
    this.#text = text
  }

  /** Where the next piece starts. */
  get position(): number {
    SPACE.lastIndex = this.#position
    SPACE.test(this.#text)
    return SPACE.lastIndex
  }

  get done(): boolean {
    return this.position === this.#text.length
  }

  /** What a sticky pattern matches next, if anything. */
  peek(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position
    return pattern.exec(this.#text)?.[0]
  }

  take(pattern: RegExp): string | undefined {
    const found = this.peek(pattern)
    if (found !== undefined) this.#position = this.position + found.length
    return found
  }

  since(position: number): string {
    return this.#text.slice(position, this.#position)
  }

  fail(message: Text, position = this.position, code = 'BAD_EXPRESSION'): never {
    const rest = this.#text.slice(position)
    const quote = rest.length > QUOTED ? `${rest.slice(0, QUOTED)}…` : rest
    throw new HerculesError(code, texts.at({ character: position + 1, quote, message }))
  }

  /** Runs `read`, and adds `position` to any error that it throws. */
  at<Result>(position: number, read: () => Result): Result {
    try {
      return read()
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      return this.fail(error.text, position, error.code)
    }
  }
}
