import { fork } from 'node:child_process'
import { once } from 'node:events'
import { extname } from 'node:path'
import { fileURLToPath } from 'node:url'

/** Compiled tests end in .js. */
const CHILD = fileURLToPath(new URL(`capped-child${extname(import.meta.url)}`, import.meta.url))

/** Reads texts in a process of its own, which a hang or a full heap ends without ending the test. */
export class Capped {
  #caps
  #running

  constructor(caps: { heapMb: number; seconds: number }) {
    this.#caps = caps
  }

  /** `format` may also be a serial part. `outcome` is `taken`, `refused: WHY`, or what went wrong. */
  async read(format: string, input: string | Buffer): Promise<{ outcome: string; cpuMs?: number }> {
    const { child, next } = (this.#running ??= await this.#start())
    const timer = setTimeout(() => child.kill('SIGKILL'), this.#caps.seconds * 1000)
    child.send({ format, input })
    return next().finally(() => clearTimeout(timer))
  }

  stop() {
    if (this.#running?.child.connected) this.#running.child.disconnect()
  }

  async #start() {
    const child = fork(CHILD, {
      execArgv: [...process.execArgv, `--max-old-space-size=${this.#caps.heapMb}`],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    const ended = once(child, 'exit').then(([status, signal]) => {
      this.#running = undefined
      return [
        { outcome: child.killed ? 'ran out of time' : `ran out of memory, or crashed (${signal ?? status})` },
      ]
    })
    const next = async () => (await Promise.race([once(child, 'message'), ended]))[0]
    const { outcome } = await next()
    if (outcome) throw new Error(`${CHILD} did not start: it ${outcome}`)
    return { child, next }
  }
}
