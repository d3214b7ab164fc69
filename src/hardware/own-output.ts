/** Stands between the guard and an output driver from a user's file. */
import { types } from 'node:util'
import * as v from 'valibot'
import type { Actuator, OutputDriver } from './driver.ts'
import type { Text } from '../base/messages.ts'
import { texts } from './texts.ts'

type Open = OutputDriver['open']
type Mistake = (problem: Text) => Error

export function checkedOutput(driver: OutputDriver, mistake: Mistake): OutputDriver {
  const open: Open = async (options, context) => {
    // A driver may reach real things, such as a network plug, so only a `boardOnly` one runs in simulation.
    if (context.board.simulated && driver.boardOnly !== true) return standIn(driver, options, context)
    const actuator = await driver.open(options, context)
    if (!v.is(v.object({ write: v.function(), close: v.function() }), actuator))
      throw mistake(texts.badOpen({ shape: '{ write, close }' }))
    const checked = synchronous(actuator, context.level, mistake)
    if (!types.isAsyncFunction(actuator.write)) return checked
    checked.close()
    throw mistake(texts.notAsync)
  }
  return { ...driver, open }
}

/** Simulates the driver with a plain relay on each pin that it claims. */
async function standIn(
  driver: OutputDriver,
  ...[options, { board, level }]: Parameters<Open>
): Promise<Actuator> {
  const pins = (driver.claims?.(options) ?? []).flatMap(claim =>
    claim.type === 'gpio' && claim.shared === undefined ? claim.gpio : [],
  )
  const lines = await Promise.all(pins.map(gpio => board.output(gpio, level > 0 ? 1 : 0)))
  return {
    write: next => lines.forEach(line => line.write(next > 0 ? 1 : 0)),
    close: () => lines.forEach(line => line.close()),
  }
}

/**
 * With an async write, the guard would log a move that had not happened, and could not make one at exit.
 * A promise that nobody waits for would end the process when it is rejected.
 */
function synchronous(actuator: Actuator, safeLevel: number, mistake: Mistake): Actuator {
  let closed = false
  let takenLevel = safeLevel
  return {
    write(level) {
      const result: unknown = actuator.write(level)
      if (!types.isPromise(result)) {
        takenLevel = level
        return
      }
      // The move counts as failed, so it is undone in case it happens after all.
      const undo = (): unknown => closed || level === safeLevel || actuator.write(takenLevel)
      result.then(undo, undo).catch(() => {})
      throw mistake(texts.notAsync)
    },
    close() {
      closed = true
      const result: unknown = actuator.close()
      if (types.isPromise(result)) result.catch(() => {})
    },
  }
}
