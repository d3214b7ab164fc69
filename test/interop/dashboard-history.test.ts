/** The History screen and the report, in a real browser, on an agent whose past is known. */
import t from 'tap'
import { listen } from '../../src/server/listener.ts'
import { OWNER_KEY, startRig } from '../support/rig.ts'
import { sharedBrowser, shows, visit } from './dashboard/browser.ts'

const profileWith = limits => `
agent: { id: pharmacy, timezone: UTC }
devices:
  fridge: { driver: ds18b20, every: 1s, limits: ${limits} }
  heater: { driver: relay, gpio: 23, maxOn: 30m }`

const open = await sharedBrowser(t)

async function phoneOn(t, rig) {
  const address = { host: '127.0.0.1', port: 0 }
  const listener = await listen(rig.server, rig.runtime.access, address)
  const phone = await open(t, { url: listener.url, ownerKey: OWNER_KEY })
  t.teardown(() => listener.close())
  return phone
}

t.test('every period shows the same mean, and a download says what it holds', async t => {
  const rig = await startRig(t, profileWith('{ min: 2, max: 8 }'), { values: { fridge: 12 } })
  await rig.advance('3s')
  rig.set('fridge', 5)
  await rig.advance('6m')
  const { page, button } = await phoneOn(t, rig)
  await visit(page, 'history', 'Download as CSV')
  for (const period of ['30 d', '7 d', '24 h', '6 h', '1 h']) {
    await Promise.all([
      page.waitForResponse(/chart/),
      page.getByRole('radio', { name: period, exact: true }).check(),
    ])
    await shows(t, page.locator('.figures'), /Lowest\s*5\.0\s°C\s*Mean\s*5\.1\s°C\s*Highest\s*12\.0/)
  }
  const [file] = await Promise.all([page.waitForEvent('download'), button('Download as CSV').click()])
  t.equal(file.suggestedFilename(), 'pharmacy_fridge_2027-01-04-0806_2027-01-04-0906.csv')
})

t.test(
  'earlier limits, an interrupted run and its gap are shown as they were, and the report fits a phone',
  async t => {
    const rig = await startRig(t, profileWith('{ max: 8 }'), { values: { fridge: 12 } })
    await rig.put('heater', { on: true })
    await rig.advance('2m')
    await rig.restart({ how: 'kill', down: '3m', whileDown: () => rig.write(profileWith('{ max: 15 }')) })
    await rig.advance('2m')
    const { page, button } = await phoneOn(t, rig)
    await shows(t, page.locator('main li'), /switched off after at least 1\s?m.*50/)
    await visit(page, 'history', 'The agent was stopped')
    await shows(t, page.locator('.lane'), /at least 1\s?m.*50/)
    const heights = (await page.locator('.chart path.limit').getAttribute('d')).match(/ [\d.]+H/g)
    t.equal(new Set(heights).size, 2, 'each limit is drawn over its own time')

    await visit(page, 'reports', 'First day')
    const [report] = await Promise.all([
      page.context().waitForEvent('page'),
      button('Open the report').click(),
    ])
    await shows(t, report.locator('td'), 'Too high.')
    await shows(t, report.locator('td'), 'Agent stopped')
    t.equal(await report.evaluate(() => document.documentElement.scrollWidth), 390)
  },
)
