import { MINUTE, parseDuration, SECOND } from '../../../src/base/duration.ts'
import { OWNER } from '../../../src/access/caller.ts'
import { Oracle } from './oracle.ts'
import { Story } from './story.ts'

export const LONGEST_STALL_MS = 12 * SECOND
const MAX_AGE_MS = 3 * MINUTE
const INPUTS = { empty: 0, wet: 0, flowing: 1 }

export const USUAL = {
  pump: { gpio: 17, activeLow: true, maxOn: MINUTE, minOff: 20 * SECOND, maxOnPerDay: 150 * SECOND },
  fan: { gpio: 22, maxOn: 2 * MINUTE, interlock: 'heater', stoppedBy: 'wet' },
  heater: {
    gpio: 23,
    maxOnPerDay: 10 * MINUTE,
    minOff: 90 * SECOND,
    minOn: MINUTE,
    interlock: 'fan',
    forbiddenBy: 'empty',
  },
  fridge: { gpio: 24, safe: true, minOff: 30 * SECOND, maxOff: 3 * MINUTE, minOn: 2 * MINUTE },
  valve: { gpio: 25, forbiddenBy: 'empty', stoppedBy: 'wet', effect: 'flowing', within: 50 * SECOND },
}
const changed = changes =>
  Object.fromEntries(Object.entries(USUAL).map(([id, output]) => [id, { ...output, ...changes[id] }]))
export const PROFILES = [
  USUAL,
  changed({ pump: { maxOn: 10 * SECOND, maxOnPerDay: 40 * SECOND }, fridge: { maxOff: 40 * SECOND } }),
  changed({ pump: { maxOn: 2 * MINUTE }, fan: { interlock: undefined }, heater: { interlock: undefined } }),
  changed({ pump: { gpio: 5 }, heater: { gpio: 6, activeLow: true } }),
]

function profileOf(outputs) {
  const written = (key, value) =>
    /^m(ax|in)/.test(key) ? `${value}ms` : key === 'interlock' ? `[${value}]` : value
  const devices = Object.entries(outputs).map(([id, { forbiddenBy, effect, within, ...output }]) => {
    const requires = forbiddenBy && `not ${forbiddenBy}`
    const expect = effect && `{ that: ${effect}, within: ${within}ms }`
    const keys = Object.entries({ ...output, stoppedBy: undefined, requires, expect }).flatMap(
      ([key, value]) => (value ? `${key}: ${written(key, value)}` : []),
    )
    return `  ${id}: { driver: relay, manualFor: 30s, ${keys.join(', ')} }`
  })
  return `
devices:
  temp:    { driver: ds18b20, every: 1h }
  empty:   { driver: gpio-input, gpio: 19, every: 1m, maxAge: ${MAX_AGE_MS}ms }
  wet:     { driver: gpio-input, gpio: 20, every: 1h }
  flowing: { driver: gpio-input, gpio: 21, every: 1h }
${devices.join('\n')}
rules:
  water: { when: temp > 25, repeat: 10m, then: [{ turnOn: pump, for: 45s }] }
  drip:  { when: temp > 15, repeat: 3m, then: [{ turnOn: valve, for: 30s }] }
  air:   { when: temp > 30, hold: fan }
  shed:  { when: temp > 35, holdOff: fridge }
  heat:  { when: temp < 10, hold: heater }
  rain:  { when: wet, then: [{ turnOff: fan }, { turnOff: valve }] }`
}

/** Plays steps on the real agent, and shows the oracle nothing but pins, profiles, inputs, commands and true time. */
export class Trial {
  rig = new Story(profileOf(USUAL), { values: { temp: 20, ...INPUTS } })
  oracle = new Oracle()
  #beforeThisBoot = 0
  #outputs = USUAL
  #renamed = false
  #stalledUntil = -Infinity
  /** For each output, the pause that has been asked for last and is not acknowledged yet. */
  #pausing = new Map()

  async play(steps) {
    const { rig, oracle } = this
    for (const [name, value] of Object.entries(INPUTS)) oracle.input(name, value, 0)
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

  command(output, on, time, force = false) {
    const { oracle } = this
    const starts = on !== Boolean(USUAL[output].safe)
    const answered = starts ? oracle.asking(output, force) : () => {}
    const pause = !starts && time && { until: this.#now() + parseDuration(time) }
    if (pause) this.#endPause(output, pause)
    void this.#use('setOutput', output, { on, force, ...(time && { for: time }) })
      .then(
        ({ value }) =>
          value.outcome === 'done' &&
          pause &&
          this.#pausing.get(output) === pause &&
          oracle.pause(output, pause.until),
      )
      .finally(answered)
  }

  everythingAway() {
    for (const [id, { safe }] of Object.entries(USUAL)) this.command(id, !safe)
  }

  backToAutomatic(output) {
    this.#endPause(output)
    void this.#use('resumeRules', output)
  }

  unlock() {
    this.oracle.forgetDryTime('valve', this.#now())
    void this.#use('clearLock', 'valve')
  }

  read(value) {
    this.rig.set('temp', value)
  }

  async input(name, value) {
    // What the agent has already decided on the old value comes first.
    await this.rig.advance(0)
    this.oracle.input(name, value, this.#now())
    this.rig.set(name, value)
    await this.rig.advance(0)
  }

  unplug() {
    this.oracle.input('empty', undefined, this.#now(), MAX_AGE_MS)
    this.rig.unplug('empty')
  }

  wait(ms) {
    return this.rig.advance(ms)
  }

  async jump(ms) {
    const { clock, runtime } = this.rig
    clock.setWall(Math.max(0, clock.now() + ms), { synchronised: ms > 0 })
    // A set clock that leaps just before a power cut, with no save between, cannot be told from time without power.
    if (ms > 0) await this.rig.until(runtime.records.store.flush(), SECOND)
  }

  stall(ms) {
    // A write may wait for the one before it.
    this.#stalledUntil = ms > 0 ? Infinity : Math.min(this.#stalledUntil, this.#now() + 2 * LONGEST_STALL_MS)
    this.rig.card.delayMs = ms
  }

  fillDisk(full) {
    this.rig.card.full = full
  }

  rename() {
    return this.#reload(() => (this.#renamed = !this.#renamed))
  }

  reload(index) {
    return this.#reload(() => (this.#outputs = PROFILES[index]))
  }

  async restart(how, down) {
    const { rig, oracle } = this
    await rig.advance(0)
    const end = this.#now()
    oracle.endAll(end)
    this.#pausing.clear()
    if (how === 'stop') {
      rig.runtime.control.halt()
      rig.card.recover()
    } else if (end < this.#stalledUntil) {
      oracle.forgetDryTime('valve', end)
    }
    this.#stalledUntil = -Infinity
    const whileDown = () => {
      if (how === 'power-cut') this.#beforeThisBoot = end + down
    }
    await rig.restart({ how, down, whileDown })
  }

  async #reload(edit) {
    await this.rig.advance(0)
    edit()
    this.rig.write(this.#named(profileOf(this.#outputs)))
    // Rewired pins go safe under the old profile; a run can start under the new one only after a write.
    const { configure } = this.rig.runtime.agent
    this.rig.runtime.agent.configure = abilities => {
      this.oracle.adopt(this.#outputs, this.#now())
      configure.call(this.rig.runtime.agent, abilities)
    }
    await this.rig.reloader.reload()
    this.rig.runtime.agent.configure = configure
  }

  #endPause(output, next) {
    this.oracle.pause(output, undefined)
    this.#pausing.set(output, next)
  }

  #use(tool, output, input = {}) {
    const { agent } = this.rig.runtime
    const asked = { caller: OWNER, reason: 'test' }
    return agent.use(agent.toolbox.tools[tool], { ...input, output: this.#named(output) }, asked)
  }

  /** The oracle goes on knowing each output by its first name. */
  #named(text) {
    return this.#renamed ? text.replace(/\b(pump|heater|valve)\b/g, 'new-$1') : text
  }

  #now() {
    return this.#beforeThisBoot + this.rig.clock.monotonic()
  }
}
