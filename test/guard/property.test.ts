import fc from 'fast-check'
import t from 'tap'
import { DAY, HOUR, MINUTE, SECOND } from '../../src/runtime/duration.ts'
import { Oracle } from './oracle.ts'
import { Story } from './story.ts'

const USUAL = {
  pump: { gpio: 17, activeLow: true, maxOn: MINUTE, minOff: 20 * SECOND, maxOnPerDay: 150 * SECOND },
  fan: { gpio: 22, maxOn: 2 * MINUTE, interlock: 'heater' },
  heater: { gpio: 23, maxOnPerDay: 10 * MINUTE, minOff: 90 * SECOND, interlock: 'fan' },
  fridge: { gpio: 24, safe: true, minOff: 30 * SECOND, maxOff: 3 * MINUTE, minOn: 2 * MINUTE },
}
const changed = changes =>
  Object.fromEntries(Object.entries(USUAL).map(([id, output]) => [id, { ...output, ...changes[id] }]))
const PROFILES = [
  USUAL,
  changed({ pump: { maxOn: 10 * SECOND, maxOnPerDay: 40 * SECOND }, fridge: { maxOff: 40 * SECOND } }),
  changed({ pump: { maxOn: 2 * MINUTE }, fan: { interlock: undefined }, heater: { interlock: undefined } }),
  changed({ pump: { gpio: 5 }, heater: { gpio: 6, activeLow: true } }),
]

function profileOf(outputs) {
  const written = (key, value) =>
    /^m(ax|in)/.test(key) ? `${value}ms` : key === 'interlock' ? `[${value}]` : value
  const devices = Object.entries(outputs).map(([id, output]) => {
    const keys = Object.entries(output).flatMap(([key, value]) =>
      value ? `${key}: ${written(key, value)}` : [],
    )
    return `  ${id}: { driver: relay, manualFor: 30s, ${keys.join(', ')} }`
  })
  return `
devices:
  temp: { driver: ds18b20, every: 1h }
${devices.join('\n')}
rules:
  water: { when: temp > 25, repeat: 10m, then: [{ turnOn: pump, for: 45s }] }
  air:   { when: temp > 30, hold: fan }
  shed:  { when: temp > 35, holdOff: fridge }
  heat:  { when: temp < 10, hold: heater }`
}

/** Plays steps on the real agent, and shows the oracle nothing but pins, profiles and true time. */
class Trial {
  rig = new Story(profileOf(USUAL), { values: { temp: 20 } })
  oracle = new Oracle()
  #beforeThisBoot = 0
  #outputs = USUAL

  async play(steps) {
    const { rig, oracle } = this
    oracle.adopt(USUAL, 0)
    rig.onLevel = (gpio, level) => oracle.level(gpio, level, this.#now())
    await rig.start()
    for (const [[step, ...args], thenWait] of steps) {
      await this[step](...args)
      if (thenWait !== undefined) await rig.advance(thenWait)
    }
    await rig.advance('4m')
    oracle.endAll(this.#now())
    await rig.kill()
  }

  command(output, on, time) {
    void this.rig.command(output, on, time).catch(() => {})
  }

  everythingAway() {
    for (const [id, { safe }] of Object.entries(USUAL)) this.command(id, !safe)
  }

  read(value) {
    this.rig.set('temp', value)
  }

  wait(ms) {
    return this.rig.advance(ms)
  }

  jump(ms) {
    this.rig.clock.setWall(Math.max(0, this.rig.clock.now() + ms), { synchronised: ms > 0 })
  }

  stall(ms) {
    this.rig.card.delayMs = ms
  }

  async reload(index) {
    await this.rig.advance(0)
    this.#outputs = PROFILES[index]
    this.rig.write(profileOf(this.#outputs))
    // Rewired pins go safe under the old profile; a run can start under the new one only after a write.
    const { configure } = this.rig.runtime.agent
    this.rig.runtime.agent.configure = abilities => {
      this.oracle.adopt(this.#outputs, this.#now())
      configure.call(this.rig.runtime.agent, abilities)
    }
    await this.rig.reloader.reload()
    this.rig.runtime.agent.configure = configure
  }

  async restart(how, down) {
    const { rig, oracle } = this
    await rig.advance(0)
    const end = this.#now()
    oracle.endAll(end)
    if (how === 'stop') {
      rig.runtime.machinery.halt()
      rig.card.recover()
    }
    const whileDown = () => {
      if (how === 'power-cut') this.#beforeThisBoot = end + down
    }
    await rig.restart({ how, down, whileDown })
  }

  #now() {
    return this.#beforeThisBoot + this.rig.clock.monotonic()
  }
}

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
      ),
      step(24, 'everythingAway'),
      step(24, 'read', oneOf(5, 20, 27, 32, 40)),
      step(8, 'jump', oneOf(-60 * 365 * DAY, -HOUR, HOUR, 2 * DAY)),
      step(16, 'stall', oneOf(0, 0, 300, 4 * SECOND, 12 * SECOND)),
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
const timeout = Number(RUNS) * 3 * SECOND
t.setTimeout(timeout)

t.test(
  'no sequence of commands, readings, clock jumps, reloads, stalls and restarts breaks a limit',
  { timeout },
  async t => {
    let runs = 0
    const limitsHold = fc.asyncProperty(steps, async steps => {
      const trial = new Trial()
      await trial.play(steps)
      runs += trial.oracle.runCount()
      if (trial.oracle.broken.length > 0) throw new Error(trial.oracle.broken.join('\n'))
    })
    await fc.assert(limitsHold, {
      seed: Number(SEED),
      numRuns: Number(RUNS),
      examples: [[DAYS_OF_WATERING]],
      includeErrorInReport: true,
    })
    t.ok(runs > 5 * Number(RUNS), `outputs really ran: ${runs} times`)
  },
)
