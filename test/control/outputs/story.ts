import { OWNER } from '../../../src/access/caller.ts'
import { Card } from '../../base/store/card.ts'
import { Rig } from '../../support/rig.ts'

export const DEVICES = {
  pump: '{ driver: relay, gpio: 17, activeLow: true, maxOn: 60s, minOff: 10m, maxOnPerDay: 3m }',
  fan: '{ driver: relay, gpio: 22, maxOn: 10m }',
  heater: '{ driver: relay, gpio: 23, interlock: [fan] }',
  fridge: '{ driver: relay, gpio: 24, safe: on, minOff: 5m, maxOff: 1h, minOn: 2m }',
}

/** The usual devices with these changed, or left out by `null`, and then any other sections. */
export function profileWith(changes = {}, rest = '') {
  const devices = Object.entries({ ...DEVICES, ...changes }).filter(([, device]) => device !== null)
  return `devices:\n${devices.map(([id, device]) => `  ${id}: ${String(device)}\n`).join('')}${rest}`
}

/** The rig on a card that can misbehave, and with pins that can stick. */
export class Story extends Rig {
  /** Pins that take no level, and pins that cannot be claimed. */
  stuck = new Set()
  taken = new Set()
  onLevel = (_gpio, _level) => {}

  constructor(profile = profileWith(), options = {}) {
    const card = new Card()
    super(profile, { ...card.options, ...options })
    this.card = card
    const claim = this.board.output.bind(this.board)
    this.board.output = async (gpio, first) => {
      if (this.taken.has(gpio)) throw new Error(`GPIO${gpio} belongs to another program.`)
      const line = await claim(gpio, first)
      this.onLevel(gpio, first)
      const write = level => {
        if (this.stuck.has(gpio)) throw new Error('The line is stuck.')
        line.write(level)
        this.onLevel(gpio, level)
      }
      return { ...line, write }
    }
  }

  /** The owner's command, begun in this very turn. Resolves to its action. */
  async command(output, on, time) {
    const { agent } = this.runtime
    const input = { output, on, ...(time && { for: time }) }
    return (await agent.use(agent.toolbox.tools.setOutput, input, { caller: OWNER, reason: 'test' })).value
  }

  /** `done`, or the refusal's code. */
  async attempt(output, on, time) {
    const { status, body } = await this.put(output, { on, for: time })
    return status === 200 ? 'done' : body.error.code
  }

  /** What the guard's log holds on disk for an output, oldest first: `on`, `off MAX_ON`, `on refused MIN_OFF`. */
  async logOf(output) {
    const { actions } = await this.get(`/api/actions?output=${output}`)
    return actions
      .map(({ on, outcome, code }) => [on ? 'on' : 'off', outcome !== 'done' && outcome, code])
      .map(words => words.filter(Boolean).join(' '))
      .toReversed()
  }

  /** `raised storage:failing`, for every alert event so far. */
  events() {
    return this.told.map(({ event, key }) => [event, key].join(' '))
  }

  async kill() {
    const killed = super.kill()
    this.card.recover()
    await killed
  }

  /** As the rig's, but a power cut also takes what had not been synced. */
  restart({ whileDown = () => {}, ...options } = {}) {
    const loseUnsynced = options.how === 'power-cut' ? this.card.cutPower() : () => {}
    return super.restart({ ...options, whileDown: () => [loseUnsynced(), whileDown()].at(-1) })
  }
}

export async function story(t, profile, options) {
  const rig = new Story(profile, options)
  await rig.start()
  t.teardown(() => {
    rig.card.recover()
    rig.stuck.clear()
    return rig.stop()
  })
  return rig
}
