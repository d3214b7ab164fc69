/** Watches the simulated board's pin files. It records only what its looks prove, however late they come. */
import { openSync, readSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from './machine.ts'
import type { Delay, Run } from './record.ts'
import { now, type Output } from './site.ts'

export const LOOK_EVERY_MS = 25
/** Between looks further apart than this, a pin could have gone off and on again. */
const BLIND_MS = 200
const DELAY_STEP_MS = 250
/** A watcher that is held up this long may have stood still with the whole machine. */
const STALL_MS = 1000

export class Pin {
  readonly runs: Run[] = []
  readonly #blindMs: number
  #run: Run | undefined

  /** An output that must rest cannot go off and on again in less than its rest without breaking a limit. */
  constructor(minOff = 0) {
    this.#blindMs = Math.max(BLIND_MS, minOff / 2)
  }

  /** The pin was read at some moment between `before` and `after`. */
  saw(on: boolean, before: number, after: number) {
    if (!on) {
      if (this.#run) this.#run.offAfter = after
      this.#run = undefined
    } else if (this.#run && after - this.#run.to <= this.#blindMs) {
      this.#run.to = Math.max(before, this.#run.from)
    } else {
      this.#run = { from: after, to: after }
      this.runs.push(this.#run)
    }
  }
}

/** Call `look` every LOOK_EVERY_MS. */
export function watchPins(machine: Machine, outputs: Record<string, Output>) {
  const level = Buffer.alloc(1)
  const pins = Object.entries(outputs).map(([id, { gpio, activeLow, minOff }]) => ({
    id,
    pin: new Pin(minOff),
    file: openSync(join(machine.folder, 'board', `gpio${gpio}`), 'r'),
    onLevel: (activeLow ? '0' : '1').codePointAt(0),
  }))
  const delays: Delay[] = []
  let step = { from: now(), waitedMs: machine.waitedMs(), heldUpMs: 0 }
  let lookedAt = now()

  function look() {
    step.heldUpMs += Math.max(0, now() - lookedAt - 2 * LOOK_EVERY_MS)
    for (const { pin, file, onLevel } of pins) {
      const before = now()
      readSync(file, level, 0, 1, 0)
      pin.saw(level[0] === onLevel, before, now())
    }
    lookedAt = now()
    const waitedMs = machine.waitedMs()
    if (lookedAt - step.from < DELAY_STEP_MS) return
    const ms = waitedMs - step.waitedMs + step.heldUpMs
    delays.push({ from: step.from, to: lookedAt, ms, stalled: lookedAt - step.from > STALL_MS })
    step = { from: lookedAt, waitedMs, heldUpMs: 0 }
  }
  return { look, delays, runs: Object.fromEntries(pins.map(({ id, pin }) => [id, pin.runs])) }
}
