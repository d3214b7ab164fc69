// oxlint-disable unicorn/no-thenable -- `then` is a rule's list of steps
import { decide } from '../../assistant/support.ts'
import { startModelServer } from '../../support/model-server.ts'
import { startRig } from '../../support/rig.ts'

export const PATH = '/api/proposed-rules'
export const CAVEAT = 'A backtest cannot show how the action would have changed the readings.'
export const WATER = { when: 'soil < 30', then: [{ turnOn: 'pump', for: '20s' }] }

const DEVICES = {
  soil: {
    driver: 'ads1115',
    input: 0,
    unit: '%',
    calibrate: [
      [2.8, 0],
      [1.2, 100],
    ],
    every: '10m',
    maxAge: '30m',
    stuckAfter: 'off',
  },
  pump: {
    driver: 'relay',
    gpio: 17,
    names: ['pump', 'насос'],
    maxOn: '60s',
    minOff: '10m',
    maxOnPerDay: '100s',
  },
  fan: { driver: 'relay', gpio: 22 },
  heater: { driver: 'relay', gpio: 23, byModel: 'deny', interlock: ['fan'] },
  router: { driver: 'relay', gpio: 24, safe: 'on', maxOff: '30m' },
}

/** A flower bed's profile. `devices` changes keys of its devices, and null removes one. */
export function bed({ devices = {}, ...sections } = {}) {
  const changed = Object.entries(DEVICES)
    .filter(([id]) => devices[id] !== null)
    .map(([id, device]) => [id, { ...device, ...devices[id] }])
  return JSON.stringify({ agent: { timezone: 'UTC' }, devices: Object.fromEntries(changed), ...sections })
}

/** Starts on a Monday at midnight, with moist soil. */
export function startBed(t, sections = {}) {
  return startRig(t, bed(sections), { start: '2027-01-04T00:00:00Z', values: { soil: 45 } })
}

export async function startWithModel(t, sections = {}) {
  const model = await startModelServer(t)
  model.always({ text: 'Done.' })
  return { model, rig: await startBed(t, { ...sections, llm: [model.provider()] }) }
}

/** Lets time pass until a day of January and a time: `04T09:00`. */
export const until = (rig, time) => rig.advance(Date.parse(`2027-01-${time}:00Z`) - rig.clock.now())

/** The soil reads dry from each of these times, for `minutes`. */
export async function drySpells(rig, times, minutes = 20) {
  for (const time of times) {
    await until(rig, time)
    rig.set('soil', 25)
    await rig.advance(`${minutes}m`)
    rig.set('soil', 45)
  }
}

export const propose = (rig, id, rule, more = {}) => rig.api('POST', PATH, { id, rule, ...more })

export async function adopt(rig, id, rule) {
  return decide(rig, (await propose(rig, id, rule)).body.approval)
}

export const states = async rig => (await rig.get(PATH)).rules.map(({ id, state }) => `${id} ${state}`)

export const running = async rig => (await rig.get('/api/rules')).rules.map(({ id }) => id)
