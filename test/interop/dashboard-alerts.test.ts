/** What the dashboard says of alerts, in a real browser. */
import t from 'tap'
import { startAgent } from '../support/mesh.ts'
import { sharedBrowser, visit } from './dashboard/browser.ts'

const FRIDGE = 'devices: { fridge: { driver: ds18b20, limits: { max: 8 } } }'

const open = await sharedBrowser(t)

for (const [locale, headline, fix, value] of [
  ['en-GB', 'Alerts go nowhere', 'pair a Telegram chat', '8.04'],
  ['ru-RU', 'Оповещения никуда не отправляются', 'подключите чат', '8,04'],
]) {
  t.test(`the first screen shows a slight breach, and that alerts go nowhere, in ${locale}`, async t => {
    const agent = await startAgent(t, 'fridge', FRIDGE)
    agent.runtime.control.simulation.hold('fridge', 8.04)
    const { page } = await open(t, agent, { locale })
    t.match(await page.locator('.reading .value').innerText(), value)
    await page.getByRole('link', { name: headline }).tap()
    await visit(page, 'alerts', fix)
  })
}
