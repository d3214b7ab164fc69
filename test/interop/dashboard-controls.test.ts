import t from 'tap'
import { counterModule } from '../control/entities/counter.ts'
import { OWNER_KEY, startRig } from '../support/rig.ts'
import { flawsOf, sharedBrowser, shows } from './dashboard/browser.ts'

const open = await sharedBrowser(t)

async function startCoop(t) {
  const counter = counterModule()
  const rig = await startRig(t, 'agent: { id: coop }', { modules: [counter.module] })
  const url = await rig.server.listen({ host: '127.0.0.1', port: 0 })
  return { ...counter, rig, node: { url, ownerKey: OWNER_KEY } }
}

t.test('a kind with no card of its own gets a plain one', async t => {
  const { rig, node, add, state } = await startCoop(t)
  const { page, card, button } = await open(t, node)
  await shows(t, card('Eggs'), /Eggs0Step1/)

  const step = card('Eggs').getByRole('textbox', { name: 'Step' })
  await step.fill('1,200')
  await button('Set').click()
  await shows(t, page.getByRole('alert'), 'Type a number')
  await step.fill('-1')
  await button('Set').click()
  await shows(t, page.getByRole('alert'), 'Type 1 or more.')
  await step.fill('6,0')
  await button('Set').click()
  await shows(t, card('Eggs'), /Step6/)
  add()
  await rig.advance('1s')
  await shows(t, card('Eggs'), /Eggs6/)
  t.strictSame(await flawsOf(page), [])

  await button('Reset').click()
  await shows(t, card('Eggs'), /Eggs0/)
  // A second press of the same button counts only once the double-tap interval is over.
  await page.locator('[aria-busy=true]').waitFor({ state: 'detached' })
  await card('Eggs').getByRole('radio', { name: 'Downwards' }).click()
  await shows(t, card('Eggs'), /Directiondownwards/)
  t.strictSame(state, { count: 0, step: 6, direction: 'down' })
  await button('Reset').click()
  await shows(t, card('Eggs'), 'It is at zero already.')
})

t.test('the plain card speaks Russian', async t => {
  const { card } = await open(t, (await startCoop(t)).node, { locale: 'ru-RU' })
  await shows(t, card('Яйца'), 'Яйца0Шаг1ЗадатьНаправлениевверхВверхВнизСбросить')
})
