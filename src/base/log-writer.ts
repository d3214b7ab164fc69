import { write } from 'node:fs'
import { codeOf } from './errors.ts'

const MOST_WAITING_BYTES = 256 * 1024
const RETRY_MS = 50

/**
 * Writes lines to a descriptor from the thread pool. Node's own streams hold the event loop while a terminal is
 * paused or a card stalls, and queue without limit for a full pipe.
 */
export class LogWriter {
  readonly #descriptor: number
  readonly #onDropped: (lines: number) => void
  #waiting: string[] = []
  #waitingBytes = 0
  #dropped = 0
  #writing = false

  /** `onDropped` is called once lines can be written again. */
  constructor(descriptor: number, onDropped: (lines: number) => void) {
    this.#descriptor = descriptor
    this.#onDropped = onDropped
  }

  write(line: string): void {
    const bytes = this.#waitingBytes + Buffer.byteLength(line)
    if (this.#writing && bytes > MOST_WAITING_BYTES) {
      this.#dropped++
      return
    }
    this.#waiting.push(line)
    this.#waitingBytes = bytes
    if (!this.#writing) this.#sendWaiting()
  }

  #sendWaiting(): void {
    const lines = this.#waiting.splice(0)
    this.#waitingBytes = 0
    this.#writing = lines.length > 0
    if (this.#writing) this.#send(Buffer.from(lines.join('')), lines.length)
  }

  #send(bytes: Buffer, lines: number): void {
    write(this.#descriptor, bytes, (error, written) => {
      // A reader that has stopped must not keep the process from ending.
      if (codeOf(error) === 'EAGAIN') return void setTimeout(() => this.#send(bytes, lines), RETRY_MS).unref()
      if (!error && written < bytes.length) return this.#send(bytes.subarray(written), lines)
      const dropped = error ? 0 : this.#dropped
      this.#dropped = error ? this.#dropped + lines : 0
      this.#sendWaiting()
      if (dropped > 0) this.#onDropped(dropped)
    })
  }
}
