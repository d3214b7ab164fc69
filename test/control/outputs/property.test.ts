import fc from 'fast-check'
import t from 'tap'
import { DAY, HOUR, MINUTE, SECOND } from '../../../src/base/duration.ts'
import { LONGEST_STALL_MS, PROFILES, Trial, USUAL } from './trial.ts'

const step = (weight, name, ...args) => ({ weight, arbitrary: fc.tuple(fc.constant(name), ...args) })
const oneOf = fc.constantFrom
const steps = fc.array(
  fc.tuple(
    fc.oneof(
      step(
        50,
        'command',
        oneOf(...Object.keys(USUAL)),
        fc.boolean(),
        oneOf(undefined, '1s', '40s', '59s', '1h'),
        oneOf(false, false, true),
      ),
      step(24, 'everythingAway'),
      step(24, 'read', oneOf(5, 20, 27, 32, 40)),
      step(24, 'input', oneOf('empty', 'wet'), oneOf(0, 0, 1)),
      step(12, 'input', oneOf('flowing'), oneOf(0, 0, 1)),
      step(3, 'unplug'),
      step(5, 'unlock'),
      step(5, 'backToAutomatic', oneOf(...Object.keys(USUAL))),
      step(8, 'rename'),
      step(8, 'fillDisk', oneOf(true, true, false)),
      step(8, 'jump', oneOf(-60 * 365 * DAY, -HOUR, HOUR, 2 * DAY)),
      step(16, 'stall', oneOf(0, 0, 300, 4 * SECOND, LONGEST_STALL_MS)),
      step(14, 'reload', fc.nat(PROFILES.length - 1)),
      step(
        14,
        'restart',
        oneOf('stop', 'kill', 'power-cut'),
        oneOf(0, 0, SECOND, HOUR, DAY - 5 * MINUTE, 3 * DAY),
      ),
      step(2, 'wait', oneOf(20 * MINUTE, HOUR)),
    ),
    oneOf(undefined, 0, 1, 300, 5 * SECOND, 19_999, 45 * SECOND, MINUTE, 2 * MINUTE, 5 * MINUTE),
  ),
  { maxLength: 60, size: 'max' },
)

/** Days on end with the agent running cost too much to draw at random. */
const DAYS_OF_WATERING = [
  [['read', 27], DAY - MINUTE],
  [['everythingAway'], 20 * MINUTE],
  [['restart', 'power-cut', HOUR], DAY + HOUR],
]

const { SEED = 1, RUNS = 50 } = process.env
const timeout = Number(RUNS) * 10 * SECOND
t.setTimeout(timeout)

t.test(
  'no sequence of commands, readings, edits, clock jumps, disk faults and restarts breaks a limit, lock, stop or pause',
  { timeout },
  async t => {
    let runs = 0
    const seen = { requires: 0, stop: 0, lock: 0, pause: 0 }
    const limitsHold = fc.asyncProperty(steps, async steps => {
      const trial = new Trial()
      await trial.play(steps)
      runs += trial.oracle.runCount()
      for (const key in seen) seen[key] += trial.oracle.seen[key]
      if (trial.oracle.broken.length > 0) throw new Error(trial.oracle.broken.join('\n'))
    })
    await fc.assert(limitsHold, {
      seed: Number(SEED),
      numRuns: Number(RUNS),
      examples: [[DAYS_OF_WATERING]],
      includeErrorInReport: true,
      endOnFailure: !process.env.SHRINK,
    })
    t.ok(runs > 5 * Number(RUNS), `outputs really ran: ${runs} times`)
    for (const [key, count] of Object.entries(seen))
      t.ok(count > 0, `${key} had cause to act: ${count} times`)
  },
)
