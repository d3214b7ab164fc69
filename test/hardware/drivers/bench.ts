import * as v from 'valibot'
import { SimulatedBoard } from '../../../src/hardware/board/simulated-board.ts'
import { builtInDrivers } from '../../../src/hardware/drivers/index.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'

export const bytes = hex => Buffer.from(hex.replaceAll(' ', ''), 'hex')

export async function optionsFor(name, typed = {}) {
  return v.parse(v.strictObject((await builtInDrivers[name]()).options), typed)
}

/** Real drivers on a simulated board and clock. Options are given as a profile spells them. */
export class Bench {
  board = new SimulatedBoard()
  clock = new SimulatedClock()
  reports = []

  async open(name, typed, level = 0) {
    const driver = await builtInDrivers[name]()
    const options = await optionsFor(name, typed)
    const report = values => this.reports.push(values)
    return this.finish(
      driver.open(options, { board: this.board, clock: this.clock, report, countRetry() {}, level }),
    )
  }

  /** Rounded to six decimals, so that vectors compare exactly. */
  async read(sensor) {
    const values = await this.finish(sensor.read())
    const rounded = value => (value instanceof Error ? value : Number(value.toFixed(6)))
    return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, rounded(value)]))
  }

  async readOnce(name, typed) {
    return this.read(await this.open(name, typed))
  }

  /** Lets simulated time pass until `work` is done. */
  async finish(work) {
    const state = { done: false }
    const stop = () => (state.done = true)
    work.then(stop, stop)
    await this.clock.advance(0)
    for (let step = 0; !state.done && step < 2000; step++) await this.clock.advance(10)
    return work
  }
}
