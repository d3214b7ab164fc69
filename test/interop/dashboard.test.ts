/** An owner's day in a real browser, against real agents and a hub. The stories share one page, and go in order. */
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { parse } from 'yaml'
import { buildWeb } from '../../scripts/build-web.mjs'
import { packagePath } from '../../src/base/package.ts'
import { eventually } from '../support/mesh.ts'
import {
  DESKTOP,
  flawsOf,
  launchChromium,
  openPage,
  PHONE,
  shows,
  signIn,
  visit,
} from './dashboard/browser.ts'
import { MARKUP, startSite } from './dashboard/site.ts'

t.setTimeout(600_000)

const built = packagePath('dist/web')
await buildWeb(built)
const browser = await launchChromium()
t.teardown(() => browser.close())
const { north, pharmacy, hub, model } = await startSite(t)
const { page, faults } = await openPage(browser, north.url, PHONE)

const card = (text: string | RegExp, on = page) => on.locator('main li').filter({ hasText: text }).first()
const button = (name: string, within = page) => within.getByRole('button', { name, exact: true })
const toggle = (name: string) => page.getByRole('switch', { name })

async function say(message: string, on = page) {
  await on.getByRole('textbox', { name: 'Message' }).fill(message)
  await on.keyboard.press('Enter')
  return on.locator('.turn').filter({ hasText: message })
}

async function downloaded(name: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(name).click()])
  return readFileSync(await file.path(), 'utf8')
}

t.test('the whole dashboard is under 150 KB compressed', async t => {
  const files = readdirSync(built).filter(name => name.endsWith('.gz'))
  t.same(files.sort(), ['app.css.gz', 'app.js.gz', 'icon.svg.gz', 'index.html.gz'])
  const bytes = files.reduce((sum, name) => sum + statSync(join(built, name)).size, 0)
  t.ok(bytes < 150_000, `${bytes} bytes`)
})

t.test('only the owner’s key signs in, and the browser does not keep it', async t => {
  await page.getByLabel('Owner key').fill('a-guess')
  await button('Sign in').click()
  await shows(t, page.getByRole('alert'), 'That is not the owner key')
  t.same(await flawsOf(page), [])

  await signIn(page, north.ownerKey)
  await page.reload()
  await shows(t, card('Soil moisture'), /52 %.*sec\sago/)
  await shows(t, page.getByRole('banner'), 'Simulation')
  t.notMatch(JSON.stringify(await page.context().storageState()), north.ownerKey)
})

t.test('the owner waters a plant by keyboard, and is told why it cannot be done again', async t => {
  const pressSwitch = async () => {
    // A press is ignored until the last one is answered.
    await card('Pump').locator('.switch[aria-busy=false]').waitFor()
    await page.keyboard.press('Space')
  }
  await card('Pump').getByLabel('Run for').selectOption({ label: '5m' })
  await page.keyboard.press('Shift')
  await toggle('Pump').focus()
  t.equal(
    await toggle('Pump').evaluate(it => getComputedStyle(it).outlineStyle),
    'solid',
    'the focus is seen',
  )
  await pressSwitch()
  await shows(t, card('Pump'), /On · [45]m.* left/)
  t.match(north.actions.at(-1), { output: 'pump', on: true, grantedMs: 300_000, by: 'owner' })

  await pressSwitch()
  await shows(t, card('Pump'), /Off.*Rules leave it alone/)
  await pressSwitch()
  await shows(t, card('Pump'), /Refused\. It must rest after its last run\. Try again in (59m|1h)/)
  t.equal(await toggle('Pump').isChecked(), false)
  t.equal(await north.isOn('pump'), false)

  await button('Hand back now', card('Pump')).click()
  await button('Hand back now', card('Pump')).waitFor({ state: 'detached' })
  t.notOk((await north.get('/api/devices')).outputs.pump.manualLeftMs)
})

t.test('a dimmer takes its level, and what others switch shows at once', async t => {
  await card('Lamp').getByRole('slider').fill('0.4')
  await toggle('Lamp').click()
  await shows(t, card('Lamp'), 'On · 40%')

  await north.api('PUT', '/api/outputs/heater', { on: true })
  await page.getByRole('switch', { name: 'Heater', checked: true }).waitFor()
  await toggle('Fan').click()
  await shows(t, card('Fan').getByRole('alert'), 'It never runs together with “Heater”')
  t.same(await flawsOf(page), [])
  await north.api('PUT', '/api/outputs/heater', { on: false })
})

t.test('a broken sensor shows no value, raises an alert and leaves a gap', async t => {
  await page.getByRole('link', { name: /Simulation/ }).click()
  await button('Break the sensor', card('Soil moisture')).click()
  await shows(t, card('Soil moisture'), 'Broken')
  t.same(await flawsOf(page), [])

  await visit(page, 'home', 'soil gives no reading')
  const reading = page.locator('.reading', { hasText: 'Soil moisture' })
  await shows(t, reading, /Sensor failed.*Last read 52%/)
  t.equal((await reading.locator('.value').innerText()).trim(), '—')

  await visit(page, 'alerts', 'Raised now')
  await button('Acknowledge', card('soil gives no reading')).click()
  await shows(t, card('soil gives no reading'), 'Acknowledged')
  t.same(await flawsOf(page), [])

  await visit(page, 'history/soil', 'The sensor failed')
  await visit(page, 'simulation', 'Broken')
  await page.getByLabel('Value for Soil moisture').fill('61')
  await page.keyboard.press('Enter')
  await shows(t, card('Soil moisture'), 'Reads now: 61%')
})

t.test('a chart breaks its line at a gap, shows runs, and is read by keyboard', async t => {
  await visit(page, 'history/soil', 'The power was lost')
  await shows(t, page.locator('.lane'), /Pump2 runs/)
  const moves = (await page.locator('path.line').getAttribute('d')).match(/M/g)
  t.ok(moves.length >= 2, 'the line starts anew after the power cut')

  const cursor = page.getByRole('slider', { name: /Soil moisture/ })
  await cursor.focus()
  // Each step is a quarter of an hour.
  for (let step = 0; step < 8; step++) await page.keyboard.press('ArrowLeft')
  await shows(t, page.locator('.legend'), 'The power was lost')
  for (let step = 0; step < 6; step++) await page.keyboard.press('ArrowLeft')
  await shows(t, page.locator('.legend'), '52%')
  t.same(await flawsOf(page), [])
  t.match(await downloaded('Download as CSV'), /,52\b/)
})

t.test('the chat says who answered and what was done', async t => {
  await visit(page, 'chat', 'Ask, or give an order')
  await shows(t, await say('turn off the lamp'), /Lamp switched off.*skill set_output/)
  await shows(t, await say('how cold is the fridge?'), 'pharmacy · skill read_channel')

  model.script({ text: `Mould likes still air ${MARKUP}` })
  await shows(t, await say('why do leaves get mouldy?'), `Mould likes still air ${MARKUP}`)
  model.script({ call: ['set_output', { output: 'fan', on: true }] }, { text: 'Done.' })
  const turn = await say('the leaves are getting mouldy')
  await shows(t, turn, /Not done yet.*Needs approval.*the model/)
  t.same(await flawsOf(page), [])

  await turn.getByRole('link', { name: 'Review it' }).click()
  await button('Reject', card('A model’s request')).click()
  await shows(t, page.locator('main'), 'Nothing waits for you')
  t.equal(await north.isOn('fan'), false)
})

t.test('an answer that was lost on the way is fetched again, and nothing runs twice', async t => {
  await visit(page, 'chat', 'mouldy')
  await page.route('**/api/mesh/intent', route => route.fetch().then(() => route.abort()), { times: 1 })
  const before = north.actions.length
  const turn = await say('turn on the lamp')
  await shows(t, turn, 'it may still have run')
  await button('Ask for the answer again').click()
  await shows(t, turn, 'Lamp switched on')
  t.equal(north.actions.length - before, 1)
})

t.test('a rule is approved from its backtest’s chart, and can be removed', async t => {
  const rule = parse('{ when: soil < 30, then: [{ turnOn: pump, for: 20s }] }')
  const { body } = await north.api('POST', '/api/proposed-rules', { id: 'water-when-dry', rule })
  await page.getByRole('link', { name: /Approvals.*1 needs you/ }).click()
  await page.getByRole('img', { name: /^Soil moisture\. Pump: 1 run · \d+s$/ }).waitFor()
  t.equal(await page.locator('.chart .run').count(), body.backtest.runCount)
  t.same(await flawsOf(page), [])

  await button('Approve').click()
  await shows(t, page.locator('[role=status] .toast'), 'water-when-dry')
  t.match(await north.get('/api/proposed-rules'), { rules: [{ id: 'water-when-dry', state: 'approved' }] })

  await visit(page, 'rules', 'Approved by you')
  t.same(await flawsOf(page), [])
  await button('Remove').click()
  await button('Remove this rule').click()
  await card('water-when-dry').waitFor({ state: 'detached' })
  t.same(
    (await north.get('/api/rules')).rules.map(({ id }) => id),
    ['rescue'],
  )
})

t.test('memory, skills and wiring', async t => {
  await visit(page, 'memory', 'Nothing remembered yet')
  await page.getByLabel('Something to remember').fill(MARKUP)
  await button('Remember').click()
  await card(MARKUP).getByRole('checkbox').click()
  await eventually('the fact to be shared', async () => (await north.get('/api/facts')).facts[0].shared)
  t.same(await flawsOf(page), [])

  await north.api('POST', '/api/skills', { name: 'first' })
  await visit(page, 'skills', 'An example to edit')
  await button('Run its tests').click()
  await shows(t, card('first'), /Tests passed: ([1-9]) of \1/)
  t.same(await flawsOf(page), [])

  await visit(page, 'wiring', 'Pin 11 (GPIO 17)')
  t.equal(await page.locator('.pin').count(), 40)
  await shows(t, page.locator('.pin.used'), '11GPIO 17pump')
  t.same(await flawsOf(page), [])

  await visit(page, 'more', 'Sign out')
  t.same(await flawsOf(page), [])
})

t.test('a report opens with its styles, and downloads', async t => {
  await visit(page, 'reports', 'First day')
  t.same(await flawsOf(page), [])
  const [report] = await Promise.all([page.context().waitForEvent('page'), button('Open the report').click()])
  await shows(t, report.locator('.simulated'), 'SIMULATED DATA')
  t.equal(await report.locator('h1').innerText(), `Greenhouse ${MARKUP}`)
  t.equal(await report.evaluate(() => document.styleSheets.length), 1)
  await report.close()
  t.match(await downloaded('Download as CSV'), 'soil')
})

t.test('a Russian browser gets Russian, refusals included, until its owner says otherwise', async t => {
  const { page, faults } = await openPage(browser, north.url, { ...DESKTOP, locale: 'ru-RU' })
  await signIn(page, north.ownerKey)
  await page.getByRole('switch', { name: 'Насос' }).click()
  await shows(
    t,
    card('Насос', page),
    /Отказ\. Ещё не прошла пауза после выключения\. Повторите через 5\d\sмин/,
  )
  t.same(await flawsOf(page), [])

  await page.getByRole('radio', { name: 'Светлая' }).check()
  await page.getByRole('radio', { name: 'English' }).check()
  await page.reload()
  await page.locator('html[lang=en][data-theme=light]').getByRole('switch', { name: 'Pump' }).waitFor()

  const [{ value: token }] = (await page.context().storageState()).origins[0].localStorage.filter(
    ({ name }) => name.endsWith('session'),
  )
  await button('Sign out', page).click()
  await page.getByLabel('Owner key').waitFor()
  await eventually(
    'the session to end',
    async () => (await north.api('GET', '/api/about', undefined, token)).status === 401,
  )
  t.same(faults, [])
  await page.context().close()
})

t.test('the hub shows its fleet, who talks to whom, and what is shared', async t => {
  const { page, faults } = await openPage(browser, hub.url, DESKTOP)
  await signIn(page, hub.ownerKey)
  await shows(t, card(`Greenhouse ${MARKUP}`, page), /Online.*Simulation/)
  t.same(await flawsOf(page), [])

  await page.getByRole('link', { name: /Greenhouse/ }).click()
  await shows(t, card('Soil moisture', page), /\d+%/)
  await shows(t, await say('how cold is the fridge?', page), 'pharmacy · skill read_channel · through north')
  await page.locator('path.line').waitFor({ state: 'attached' })
  t.same(await flawsOf(page), [])

  await visit(page, 'map', `Greenhouse ${MARKUP} → Pharmacy`)
  t.same(await flawsOf(page), [])
  await visit(page, 'traces', 'hub → north → pharmacy')
  t.same(await flawsOf(page), [])
  await page.getByRole('link', { name: 'hub → north → pharmacy' }).click()
  await shows(t, page.locator('.branch'), 'Passed on to: pharmacy')
  t.same(await flawsOf(page), [])
  await visit(page, 'skill-use', 'read_channel')
  t.same(await flawsOf(page), [])

  await visit(page, 'lessons', `Keep the probe in glycol ${MARKUP}`)
  await button('Offer', page).click()
  await shows(t, page.locator('[role=status] .toast'), 'Offered to north')
  t.same(await flawsOf(page), [])
  await visit(page, 'proposals', 'Waits for its owner')
  t.same(await flawsOf(page), [])

  await visit(page, 'fleet', 'Pharmacy')
  await pharmacy.stop()
  await shows(t, card('Pharmacy', page), /Offline.*Last heard/)
  t.same(faults, [])
  await page.context().close()
})

t.test('an offered lesson can be read before it is accepted', async t => {
  await visit(page, 'approvals', 'Import')
  await shows(t, page.locator('blockquote'), `It then follows the stock. ${MARKUP}`)
})

t.test('with the connection lost, nothing looks fresh or can be switched', async t => {
  await visit(page, 'home', '61')
  await north.stop()
  await shows(t, page.getByRole('alert'), 'Connection lost')
  await shows(t, page.locator('.reading'), /— Out of date.*Last read 61%/)
  await shows(t, card('Lamp'), 'Unknown. Was:')
  t.equal(await page.locator('.screen :is(button, select, input):enabled').count(), 0)
  t.same(await flawsOf(page), [])

  await north.start()
  await toggle('Lamp').click()
  await shows(t, card('Lamp'), 'On · 40%')
  t.equal(await page.getByText('Connection lost').count(), 0)
})

t.test('a connection that only falls silent is lost too', async t => {
  await page.clock.install()
  await page.reload()
  await shows(t, page.getByRole('banner'), 'Live')
  await page.route('**/api/events', () => {})
  await page.clock.fastForward(13_000)
  await shows(t, page.getByRole('alert'), 'Connection lost')
  await page.unrouteAll({ behavior: 'ignoreErrors' })
})

t.test('a new owner’s key brings back the sign-in', async t => {
  await north.restart({ env: { HERCULES_API_KEY: 'another-owner-key-of-north' } })
  await page.reload()
  await shows(t, page.locator('form'), 'Owner key')
})

t.test('all along there was no exception, console error, breach of policy or outside request', async t => {
  t.same(faults, [])
})
