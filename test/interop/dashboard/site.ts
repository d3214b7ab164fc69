import { HOUR } from '../../../src/base/duration.ts'
import { acquainted, eventually, FRIDGE, startAgent, startHub } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { Rig } from '../../support/rig.ts'

/** The tests look for these very characters on the page, where they would not be if they were read as markup. */
export const MARKUP = '<img src=x onerror=alert(1)>'

const greenhouse = (every: string, maxAge: string) => `
agent: { id: north, name: "Greenhouse ${MARKUP}" }
devices:
  soil:
    driver: ads1115
    input: 0
    every: ${every}
    maxAge: ${maxAge}
    unit: "%"
    decimals: 0
    calibrate: [[2.8, 0], [1.2, 100]]
    names: [soil moisture, влажность почвы]
  pump: { driver: relay, gpio: 17, names: [pump, насос], maxOn: 10m, minOff: 1h }
  fan: { driver: relay, gpio: 22, names: [fan, вентилятор] }
  heater: { driver: relay, gpio: 23, names: [heater, обогреватель], interlock: [fan] }
  lamp: { driver: pwm, gpio: 18, names: [lamp, лампа] }
rules:
  rescue: { when: soil < 5, then: [{ turnOn: pump, for: 1m }] }
`

const LESSON = `---
id: probe
visibility: hub
safe_to_import: yes
---
# Keep the probe in glycol ${MARKUP}
It then follows the stock. ${MARKUP}`

/** A hub, a pharmacy that has shared a lesson, and a greenhouse with a model and six hours behind it. */
export async function startSite(t) {
  const [model, hub, folder] = await Promise.all([startModelServer(t), startHub(t), recordThePast()])
  const access = { hubs: { all: { logs: true } } }
  const pharmacy = await startAgent(t, 'pharmacy', FRIDGE, { hub, with: { access } })
  const north = await startAgent(t, 'north', greenhouse('1s', '4s'), {
    hub,
    folder,
    peers: [pharmacy],
    with: { access, llm: [model.provider()] },
  })
  await north.set('soil', 52)
  await pharmacy.api('POST', '/api/base/publish_lesson', { lesson: LESSON })
  await acquainted(north, pharmacy)
  await eventually('the lesson to reach the hub', async () => (await hub.get('/api/lessons')).lessons.length)
  return { north, pharmacy, hub, model }
}

/** The soil was dry once and was watered, and the power was off from two and a half hours ago for an hour. */
async function recordThePast(): Promise<string> {
  const rig = new Rig(greenhouse('1m', '3m'), { start: Date.now() - 6 * HOUR, values: { soil: 52 } })
  await rig.start()
  await rig.advance('1h')
  rig.set('soil', 25)
  await rig.advance('30m')
  await rig.put('pump', { on: true, for: '20s' })
  rig.set('soil', 52)
  await rig.advance('2h')
  await rig.restart({ how: 'power-cut', down: '1h' })
  await rig.advance('90m')
  await rig.stop()
  return rig.folder
}
