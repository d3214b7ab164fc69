/** One run of the program in keeper.c, which also describes what the two sides exchange. */
import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { type Cancel, type Clock, every } from '../../base/clock.ts'
import { messageOf } from '../../base/errors.ts'
import type { OutsideWrite } from '../board/board.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from '../texts.ts'

const SOCKET = 3
const FIRST_LINE_DESCRIPTOR = 5
const LOOK_EVERY_MS = 1000
/** Looks are counted, not time, so that an agent which was frozen itself does not blame its keeper. */
const SILENT_LOOKS = 3

export interface KeptLine {
  readonly id: number
  readonly safeWrite: OutsideWrite
  /** When the keeper makes it safe, in monotonic time. Infinity at rest. */
  due: number
}

export interface KeeperProcessOptions {
  readonly program: string
  readonly lines: readonly KeptLine[]
  /** The descriptor of the file for its reports. */
  readonly reports: number | undefined
  readonly clock: Clock
  /** It has answered for the first time. */
  readonly onWorking: () => void
  /** It is gone, by no call of `end`. */
  readonly onLost: (cause: Text, hadWorked: boolean) => void
}

export class KeeperProcess {
  readonly #options: KeeperProcessOptions
  readonly #child: ChildProcess
  /** Missing if the system had no descriptors left. */
  readonly #socket: Socket | undefined
  #unanswered = 0
  #stopLooking: Cancel | undefined
  #working = false
  #ended = false

  /** The program is running, with every line's time waiting for it, when this returns. */
  constructor(options: KeeperProcessOptions) {
    const { program, lines, reports = 'ignore' } = options
    const descriptors: number[] = []
    const args = lines.flatMap(({ id, safeWrite: { target, value } }) => {
      const inherited = typeof target === 'number' && FIRST_LINE_DESCRIPTOR + descriptors.push(target) - 1
      return [String(id), String(inherited || target), value]
    })
    this.#options = options
    // A session of its own keeps Ctrl+C, Ctrl+Z and a closed terminal from reaching it.
    this.#child = spawn(program, args, {
      argv0: 'hercules-keeper',
      detached: true,
      env: {},
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', reports, ...descriptors],
    })
    this.#child.on('error', error => this.#lose(messageOf(error)))
    this.#child.on('exit', (status, signal) =>
      this.#lose(signal ?? texts.exitStatus({ status: String(status) })),
    )
    this.#child.unref()
    this.#socket = this.#child.stdio?.[SOCKET] as Socket | undefined
    // The exit tells of a broken socket.
    this.#socket?.on('error', () => {})
    this.#socket?.on('data', (answers: Buffer) => this.#hear(answers.length)).unref()
    for (const line of lines) this.tell(line)
  }

  /** The order is in the kernel when this returns, so it reaches the keeper whatever becomes of the agent. */
  tell({ id, due }: KeptLine): void {
    if (this.#ended) return
    this.#socket?.write(new Uint8Array(Float64Array.of(id, due).buffer))
    this.#unanswered++
    this.#stopLooking ??= this.#lookForAnswers()
  }

  /** It lets its lines go as they are. */
  end(): void {
    this.#ended = true
    this.#stopLooking?.()
    if (this.#child.pid !== undefined) this.#child.kill('SIGKILL')
  }

  #lookForAnswers(): Cancel {
    let looks = 0
    return every(this.#options.clock, LOOK_EVERY_MS, () => {
      if (++looks === SILENT_LOOKS) this.#lose(texts.keeperSilent)
    })
  }

  #hear(answers: number): void {
    if (this.#ended) return
    this.#unanswered -= answers
    this.#stopLooking?.()
    this.#stopLooking = this.#unanswered > 0 ? this.#lookForAnswers() : undefined
    if (!this.#working) this.#options.onWorking()
    this.#working = true
  }

  #lose(cause: Text): void {
    if (this.#ended) return
    this.end()
    this.#options.onLost(cause, this.#working)
  }
}
