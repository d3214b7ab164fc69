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

  await card('Eggs').getByRole('spinbutton', { name: 'Step' }).fill('6')
  await button('Set').click()
  await shows(t, card('Eggs'), /Step6/)
  add()
  await rig.advance('1s')
  await shows(t, card('Eggs'), /Eggs6/)
  t.strictSame(await flawsOf(page), [])

  await button('Reset').click()
  await shows(t, card('Eggs'), /Eggs0/)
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
