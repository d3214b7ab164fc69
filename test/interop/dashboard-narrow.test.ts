/** The dashboard in Russian, whose words are long, on the narrowest of phones. */
import t from 'tap'
import { eventually, startAgent, startHub } from '../support/mesh.ts'
import { sharedBrowser, shows, visit } from './dashboard/browser.ts'

const GREENHOUSE = `
devices:
  air: { driver: ds18b20, every: 1s, names: [температура воздуха] }
  door: { driver: gpio-input, gpio: 27, pull: up, names: [дверь] }
`
const NARROW = { locale: 'ru-RU', viewport: { width: 360, height: 740 } }

const [open, hub] = await Promise.all([sharedBrowser(t), startHub(t)])
const agent = await startAgent(t, 'north', GREENHOUSE, {
  hub,
  with: { access: { hubs: { all: { logs: true } } } },
})

function brokenWords(page): Promise<string[]> {
  return page.locator('main *').evaluateAll(elements =>
    elements
      .flatMap(element => [...element.childNodes].filter(node => node instanceof Text))
      .flatMap(node =>
        [...node.data.matchAll(/\p{L}+/gu)].flatMap(({ 0: word, index }) => {
          const range = new Range()
          range.setStart(node, index)
          range.setEnd(node, index + word.length)
          return range.getClientRects().length > 1 ? word : []
        }),
      ),
  )
}

t.test('a number takes a comma or a point, and anything else is refused', async t => {
  const { page, card } = await open(t, agent, NARROW)
  await visit(page, 'simulation', 'Температура')
  for (const [typed, outcome] of [
    ['0,3', 'Задано: 0,3'],
    ['1,2,3', /Задано: 0,3.*Введите число/],
    ['-18.5', 'Задано: −18,5'],
    ['', /Задано: −18,5.*Введите число/],
  ] as const) {
    await page.getByRole('textbox').fill(typed)
    await page.keyboard.press('Enter')
    await shows(t, card('Температура'), outcome)
  }
  t.strictSame(await brokenWords(page), [])
})

t.test('the gravest alert is first, and no word is broken, on the agent and on its hub', async t => {
  agent.runtime.control.simulation.hold('door', 1)
  for (const severity of ['info', 'warning', 'critical'])
    agent.runtime.records.notices.raise({ key: severity, severity, message: `Alert ${severity}` })
  await eventually(
    'the alerts to reach the hub',
    async () => (await hub.get('/api/fleet/north/alerts')).alerts.length === 3,
  )
  for (const [node, screen, text] of [
    [agent, 'home', 'Открыта'],
    [agent, 'alerts', 'Alert info'],
    [hub, 'fleet/north', 'Температура'],
  ]) {
    const { page } = await open(t, node, NARROW)
    await visit(page, screen, text)
    await shows(t, page.locator('main'), /Alert critical.*Alert warning.*Alert info/)
    t.strictSame(await brokenWords(page), [], screen)
  }
})
