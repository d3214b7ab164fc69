/** Long lists, and what their entries say, in a real browser. */
import t from 'tap'
import { HOUR } from '../../src/base/duration.ts'
import { startAgent } from '../support/mesh.ts'
import { memoryOnAgent } from '../../src/modules/memory/api.ts'
import { Rig } from '../support/rig.ts'
import { flawsOf, sharedBrowser, shows, visit } from './dashboard/browser.ts'

const GREENHOUSE = `
agent: { id: north }
devices:
  air: { driver: ds18b20, every: 1m, names: [air, воздух] }
  fan: { driver: relay, gpio: 22, names: [fan, вентилятор] }
  lamp: { driver: relay, gpio: 23 }
rules:
  airing: { when: "air > 40 and avg(air, 2m) > 40", hold: fan }
`

/** 230 facts, 59 alerts, 60 switchings by hand, 12 power cuts, and then one hot spell. */
async function recordThePast(): Promise<string> {
  const rig = new Rig(GREENHOUSE, { start: Date.now() - 5 * HOUR, values: { air: 20 } })
  await rig.start()
  const { facts } = await rig.runtime.modules.need(memoryOnAgent)
  await Promise.all(Array.from({ length: 230 }, (_, n) => facts.remember(`Bed ${n + 1} is sown`, 'owner')))
  for (let n = 1; n <= 59; n++) {
    rig.runtime.records.notices.raise({ key: `test:${n}`, severity: 'info', message: `Trouble ${n}.` })
    rig.runtime.records.notices.resolve(`test:${n}`)
  }
  for (let n = 0; n < 60; n++) {
    await rig.put('lamp', { on: n % 2 === 0 })
    await rig.advance('1m')
  }
  for (let n = 0; n < 12; n++) {
    await rig.restart({ how: 'power-cut', down: '5m' })
    await rig.advance('5m')
  }
  rig.set('air', 41.5)
  await rig.advance('10m')
  await rig.stop()
  return rig.folder
}

const [open, folder] = await Promise.all([sharedBrowser(t), recordThePast()])
const agent = await startAgent(t, 'north', GREENHOUSE, { folder })

/** Presses "Show more" until it is gone, and gives the number of rows before each press and at the end. */
async function showAll(page, title: string) {
  const section = page.locator('section', { has: page.getByRole('heading', { name: title, exact: true }) })
  const [rows, more] = [section.locator('li'), section.getByRole('button', { name: 'Show more' })]
  await more.waitFor()
  const counts = [await rows.count()]
  while ((await more.count()) > 0) {
    await more.press('Enter')
    await rows.nth(counts.at(-1)).waitFor()
    counts.push(await rows.count())
  }
  return counts
}

t.test('every fact, past alert, action and gap can be reached', async t => {
  const { page, card, button } = await open(t, agent)
  const { actions } = await agent.get('/api/actions?limit=1000')
  t.ok(actions.length > 60)
  t.same(await showAll(page, 'Recent activity'), [6, 56, actions.length])

  await visit(page, 'alerts', 'Trouble 59.')
  const { past } = await agent.get('/api/alerts?limit=1000')
  t.same(await showAll(page, 'Earlier'), [50, past.length])
  await shows(t, page.locator('li'), 'Trouble 1.')
  t.equal(await page.locator('main :focus').count(), 1, 'the focus stays at the list when its button goes')

  await visit(page, 'history', 'Gaps in the record')
  t.same(await showAll(page, 'Gaps in the record'), [
    10,
    (await agent.get('/api/history/air/chart')).gaps.length,
  ])

  await visit(page, 'memory', 'Bed 230 is sown')
  t.same(await showAll(page, 'Facts'), [50, 100, 150, 200, 230])
  await button('Forget', card('Bed 1 is sown')).click()
  await button('Forget it for good').click()
  await card('Bed 1 is sown').waitFor({ state: 'detached' })
  t.equal(await page.locator('main li').count(), 229, 'a change keeps the pages that were open')
})

t.test('activity gives a rule’s readings in words, and none of its code', async t => {
  const english = await open(t, agent)
  await shows(t, english.card('Fan switched on'), 'Rule airing · Air: 41.5 °C · Air, mean of 2m: 41.5 °C')
  t.notMatch(await english.page.locator('main').innerText(), /avg|[<>=]/)
  t.same(await flawsOf(english.page), [])

  const { page } = await open(t, agent, { locale: 'ru-RU' })
  await shows(t, page.locator('li'), 'Правило airing · Воздух: 41,5 °C · Воздух, среднее за 2 мин: 41,5 °C')
  t.same(await flawsOf(page), [])
})
