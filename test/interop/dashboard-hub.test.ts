/** What a hub shows of its fleet, in a real browser. */
import t from 'tap'
import { base, inbox, join, share, viaHub } from '../modules/garden/support.ts'
import { acquainted, eventually, FRIDGE, startHub } from '../support/mesh.ts'
import { flawsOf, sharedBrowser, shows, visit } from './dashboard/browser.ts'

const GRANTING = { access: { hubs: { all: { logs: true } } } }

const [open, hub] = await Promise.all([sharedBrowser(t), startHub(t)])
const [north, pharmacy, clinic] = await Promise.all([
  join(t, hub, 'north', GRANTING),
  join(t, hub, 'pharmacy', GRANTING, FRIDGE),
  join(t, hub, 'clinic', GRANTING, FRIDGE.replace('Pharmacy', 'Clinic')),
])
await north.reload({ peers: [pharmacy, clinic] })
await acquainted(north, pharmacy, clinic)

const offer = (skill_id: string) => viaHub(hub, 'propose_import', { agent_id: 'clinic', skill_id })
const offers = async () => (await hub.get('/api/proposals')).proposals

await t.test('the map counts questions, a fan-out branches, and skill use counts every sentence', async t => {
  await north.api('POST', '/api/mesh/fan-out', { message: 'how cold is the fridge?' })
  await viaHub(clinic, 'search_lessons', { query: 'ice' })
  t.equal((await pharmacy.ask('flibber the wug')).status, 'unhandled')
  t.equal(
    (await pharmacy.ask('turn on the buzzer', { key: await pharmacy.addKey('panel') })).status,
    'refused',
  )
  const { page, card } = await open(t, hub)

  await visit(page, 'map', 'Greenhouse → Clinic')
  const edges = (await page.locator('main li').allInnerTexts()).map(it =>
    /^(.*)\s+(\d+) request/.exec(it).slice(1).join(' '),
  )
  t.strictSame(edges.sort(), [
    'Clinic → Hub 1',
    'Greenhouse → Clinic 1',
    'Greenhouse → Pharmacy 1',
    'People and apps → Greenhouse 1',
    'People and apps → Pharmacy 2',
  ])

  await visit(page, 'traces', 'north →')
  await page.getByRole('link', { name: /north → \((pharmacy, clinic|clinic, pharmacy)\)/ }).click()
  await page.locator('.branch').first().waitFor()
  t.strictSame((await page.locator('.card > .branch > .branch > h2').allInnerTexts()).sort(), [
    'clinic',
    'pharmacy',
  ])
  t.same(await flawsOf(page), [])

  await visit(page, 'skill-use', 'Not understood')
  await shows(t, card('set_output'), 'pharmacy · 1 refused')
  await shows(t, page.locator('.figures'), 'Asked4By skills50%Refused1Failed1')
  t.same(await flawsOf(page), [])
  const russian = await open(t, hub, { locale: 'ru-RU' })
  await visit(russian.page, 'skill-use', 'Не понято')
  t.same(await flawsOf(russian.page), [])
})

await t.test('an offer keeps the title that the agent got, and tells of later changes', async t => {
  await share(pharmacy, 'door', 'Keep it shut.', { title: 'Doors' })
  const accept = async () =>
    base(clinic, 'accept_import', { proposal_id: (await offer('pharmacy/door')).proposal_id })
  await accept()
  await eventually('the offer to be listed', async () => (await offers())[0]?.state === 'accepted')
  t.equal((await offers())[0].since, undefined)

  await share(pharmacy, 'door', 'Lock it.', { title: 'Locks' })
  const { page, card } = await open(t, hub)
  await visit(page, 'proposals', 'the agent has the earlier one')
  await shows(t, card('Doors'), 'Accepted')
  t.same(await flawsOf(page), [])

  await accept()
  await base(pharmacy, 'withdraw', { id: 'door' })
  await eventually('the withdrawal', async () => (await offers())[0].since === 'withdrawn')
  await page.reload()
  await shows(t, card('Locks'), 'The agent keeps its copy.Accepted')
  await shows(t, card('Doors'), 'Replaced')
})

await t.test('a withdrawn offer stops waiting, on the hub and at the agent', async t => {
  await share(pharmacy, 'ice', 'Scrape it.', { title: 'Ice' })
  await offer('pharmacy/ice')
  await visit((await open(t, clinic, { locale: 'ru-RU' })).page, 'approvals', 'Scrape it.')
  const agents = await open(t, clinic)
  await visit(agents.page, 'approvals', 'Scrape it.')
  await base(pharmacy, 'withdraw', { id: 'ice' })
  await shows(t, agents.page.locator('main'), 'Nothing waits for you')

  const { page, card } = await open(t, hub)
  await visit(page, 'proposals', 'pharmacy/ice')
  await shows(t, card('pharmacy/ice'), /^Ice.*Withdrawn/)
})

await t.test('an agent that was away drops a withdrawn offer when it is back', async t => {
  await share(pharmacy, 'frost', 'Mind it.')
  await offer('pharmacy/frost')
  t.equal((await inbox(clinic)).length, 1)
  await clinic.stop()
  await base(pharmacy, 'withdraw', { id: 'frost' })
  await eventually(
    'the withdrawal',
    async () => (await viaHub(hub, 'get_shared', { skill_id: 'pharmacy/frost' })).error,
  )
  await clinic.start()
  await eventually('the offer to go', async () => (await inbox(clinic)).length === 0)
})

await t.test('an approval that cannot be carried out says why after its card has gone', async t => {
  await share(pharmacy, 'seal', 'Check it.')
  await offer('pharmacy/seal')
  const { page, button } = await open(t, clinic)
  await visit(page, 'approvals', 'Check it.')
  // As if word of the withdrawal were still on its way.
  const { store } = hub.runtime.records
  await store.commit(() => store.run("DELETE FROM garden_items WHERE id = 'seal'"))
  await button('Approve').click()
  await shows(t, page.locator('main'), 'Nothing waits for you')
  await shows(t, page.locator('.toast'), 'pharmacy no longer shares this, so nothing was imported.')
  t.same(await flawsOf(page), [])
})

await t.test('a member’s page reopens at its alert, and not at its chat', async t => {
  pharmacy.runtime.records.notices.raise({ key: 'test', severity: 'critical', message: 'The fridge is warm' })
  const { page } = await open(t, hub)
  await visit(page, 'fleet/pharmacy', 'The fridge is warm')
  await page.getByRole('textbox', { name: 'Message' }).fill('how cold is the fridge?')
  await page.keyboard.press('Enter')
  await shows(t, page.locator('.turn'), 'read_channel')
  t.ok((await page.evaluate(() => scrollY)) > 0)

  await visit(page, 'map', 'Who asked whom')
  await visit(page, 'fleet/pharmacy', 'read_channel')
  await page.locator('.figures').waitFor()
  t.equal(await page.evaluate(() => scrollY), 0)
})
