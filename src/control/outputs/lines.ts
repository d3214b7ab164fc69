import type { Board } from '../../hardware/board/board.ts'
import type { Keeper } from '../../hardware/keeper/keeper.ts'
import type { Lease } from '../../hardware/keeper/lease.ts'
import type { Wiring } from '../../base/profile/profile.ts'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import type { Actuator, Driver } from '../../hardware/driver.ts'
import { texts } from '../texts.ts'

export function sameWiring(a: Wiring, b: Wiring): boolean {
  const describe = ({ id, driver, options, safe }: Wiring): string =>
    JSON.stringify([id, driver, options, safe])
  return describe(a) === describe(b)
}

/** The claimed output hardware. It needs no database, so safe levels come first at start-up and last at shutdown. */
export class Lines {
  readonly #board: Board
  readonly #keeper: Keeper | undefined
  readonly #claimed = new Map<string, { wiring: Wiring; actuator: Actuator; lease: Lease | undefined }>()

  constructor(board: Board, keeper?: Keeper) {
    this.#board = board
    this.#keeper = keeper
  }

  /**
   * Makes safe and gives up the lines that `outputs` no longer has, then claims the new ones at their safe
   * level. One that cannot be claimed fails the call, but only after all the others are safe.
   */
  async claim(outputs: readonly Wiring[], drivers: ReadonlyMap<string, Driver>): Promise<void> {
    const failures = this.#releaseExcept(outputs)
    for (const wiring of outputs.filter(output => !this.#claimed.has(output.id))) {
      const lease = this.#keeper?.lease()
      try {
        const driver = drivers.get(wiring.driver)
        if (driver?.type !== 'output') throw new Error(`There is no output driver "${wiring.driver}".`)
        const board = lease?.covering(this.#board) ?? this.#board
        const actuator = await driver.open(wiring.options, { board, level: Number(wiring.safe) })
        this.#claimed.set(wiring.id, { wiring, actuator, lease })
      } catch (error) {
        lease?.close()
        failures.push({ id: wiring.id, error })
      }
    }
    this.#keeper?.update()
    throwIfAny(failures)
  }

  /** There is no lease where no keeper runs, as in a simulation on a simulated clock. */
  leaseOf(id: string): Lease | undefined {
    return this.#claimed.get(id)?.lease
  }

  has(id: string): boolean {
    return this.#claimed.has(id)
  }

  /** Only the guard may call this. */
  write(id: string, level: number): void {
    const line = this.#claimed.get(id)
    if (!line) throw new HerculesError('HARDWARE', texts.notClaimed)
    line.actuator.write(level)
  }

  release(): void {
    throwIfAny(this.#releaseExcept([]))
  }

  #releaseExcept(kept: readonly Wiring[]): Failure[] {
    const failures: Failure[] = []
    for (const [id, { wiring, actuator, lease }] of this.#claimed) {
      if (kept.some(output => sameWiring(output, wiring))) continue
      this.#claimed.delete(id)
      for (const step of [() => actuator.write(Number(wiring.safe)), () => actuator.close()]) {
        try {
          step()
        } catch (error) {
          failures.push({ id, error })
        }
      }
      lease?.close()
    }
    this.#keeper?.update()
    return failures
  }
}

interface Failure {
  readonly id: string
  readonly error: unknown
}

/** Throws one error for all failures. Outputs that failed for one reason share a line of its message. */
function throwIfAny(failures: readonly Failure[]): void {
  if (failures.length === 0) return
  const lines = [...new Set(failures.map(({ error }) => messageOf(error)))].map(message => {
    const ids = failures.filter(({ error }) => messageOf(error) === message).map(({ id }) => id)
    return `${ids.join(', ')}: ${message}`
  })
  throw new HerculesError(codeOf(failures[0]?.error) ?? 'HARDWARE', lines.join('\n'))
}
