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
/** Unanswered checks are counted, not time, so an agent that was frozen does not blame its keeper. */
const SILENT_LOOKS = 3

export interface KeptLine {
  readonly id: number
  readonly safeWrite: OutsideWrite
  /** When the keeper makes the line safe, in monotonic time. It is Infinity between runs. */
  due: number
}

export interface KeeperProcessOptions {
  readonly program: string
  readonly lines: readonly KeptLine[]
  /** The descriptor of the file to which the keeper writes its reports. */
  readonly reports: number | undefined
  readonly clock: Clock
  /** This is called when the keeper answers for the first time. */
  readonly onWorking: () => void
  /** This is called when the keeper is gone though `end` was not called. */
  readonly onLost: (cause: Text, hadWorked: boolean) => void
}

export class KeeperProcess {
  readonly #options: KeeperProcessOptions
  readonly #child: ChildProcess
  /** The socket is missing if the system had no descriptors left. */
  readonly #socket: Socket | undefined
  #unanswered = 0
  #stopLooking: Cancel | undefined
  #working = false
  #ended = false

  /** When this returns, the program is running and every line's deadline has been sent to it. */
  constructor(options: KeeperProcessOptions) {
    const { program, lines, reports = 'ignore' } = options
    const descriptors: number[] = []
    const args = lines.flatMap(({ id, safeWrite: { target, value } }) => {
      const inherited = typeof target === 'number' && FIRST_LINE_DESCRIPTOR + descriptors.push(target) - 1
      return [String(id), String(inherited || target), value]
    })
    this.#options = options
    // A session of its own keeps Ctrl+C, Ctrl+Z and a closed terminal from reaching the keeper.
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
    // A socket error is ignored, because the keeper's exit reports the same trouble.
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

  /** Ends the keeper, which leaves its lines at their present levels. */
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
