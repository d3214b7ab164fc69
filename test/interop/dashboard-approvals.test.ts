/** A model's request, from the chat to its decision, in a real browser. */
import t from 'tap'
import { startAgent } from '../support/mesh.ts'
import { startModelServer } from '../support/model-server.ts'
import { flawsOf, sharedBrowser, shows, visit } from './dashboard/browser.ts'

const GREENHOUSE = `
devices:
  fan: { driver: relay, gpio: 22, names: [fan, вентилятор] }
  heater: { driver: relay, gpio: 23, names: [heater, обогреватель], maxOn: 30m, interlock: [fan] }
  pump: { driver: relay, gpio: 17 }
`

const open = await sharedBrowser(t)

async function start(t, options = {}) {
  const model = await startModelServer(t)
  const agent = await startAgent(t, 'north', GREENHOUSE, { with: { llm: [model.provider()] } })
  const browser = await open(t, agent, options)
  const { page } = browser
  const turn = (message: string) => page.locator('.turn').filter({ hasText: message })
  const request = async (message: string, command: object) => {
    model.script({ call: ['set_output', { on: true, ...command }] }, { text: 'Done.' })
    await page.goto(`${agent.url}/#chat`)
    await page.locator('.composer input').fill(message)
    await page.keyboard.press('Enter')
    await turn(message).getByRole('link').waitFor()
  }
  return { ...browser, agent, turn, request }
}

t.test('a card has the sentence and the run’s length, and the chat tells what became of each', async t => {
  const { page, card, button, agent, turn, request } = await start(t)
  await request('the leaves are mouldy', { output: 'fan', for: '5m' })
  await request('the seedlings look miserable', { output: 'heater', for: '8h' })
  await request('the basil is sulking', { output: 'fan' })
  await shows(t, turn('mouldy'), 'Not done yet')

  await visit(page, 'approvals', 'sulking')
  await shows(t, card('mouldy'), 'Switch on “Fan”For 5mthe leaves are mouldyYou')
  await shows(t, card('miserable'), 'For 30m, which is its limit')
  await shows(t, card('sulking'), 'No time limit')
  t.same(await flawsOf(page), [])

  await button('Approve', card('mouldy')).press('Enter')
  await card('mouldy').waitFor({ state: 'detached' })
  await shows(t, page.locator('li:focus'), 'miserable')
  await button('Approve', card('miserable')).press('Enter')
  await shows(t, page.locator('li:focus'), 'sulking')

  await visit(page, 'chat', 'mouldy')
  await shows(t, turn('mouldy'), /fan is now on for 5 min.*Approved/)
  await shows(t, turn('miserable'), /ApprovedRefused/)
  const [{ id }] = (await agent.get('/api/approvals')).approvals
  await agent.api('POST', `/api/approvals/${id}`, { decision: 'reject' })
  await shows(t, turn('sulking'), 'Rejected, so it was not done')
  t.notMatch(await page.locator('.log').innerText(), /Not done yet|needs approval|Review it/i)
  t.same(await flawsOf(page), [])
})

t.test('a pump that was given no time shows the time that it will get', async t => {
  const { page, card, request } = await start(t)
  await request('the beans are drooping', { output: 'pump' })
  await visit(page, 'approvals', 'drooping')
  await shows(t, card('drooping'), 'For 30m')
})

t.test('and in Russian, where the last decision leaves the focus on the screen', async t => {
  const { page, card, button, turn, request } = await start(t, { locale: 'ru-RU' })
  await request('рассаде как-то нехорошо', { output: 'heater' })
  await visit(page, 'approvals', 'рассаде')
  await shows(t, card('рассаде'), /Включить «Обогреватель»На 30\sмин, дольше нельзя/)
  t.same(await flawsOf(page), [])
  await button('Одобрить').press('Enter')
  await shows(t, page.locator('main :focus'), 'Запросов на одобрение нет')

  await visit(page, 'chat', 'рассаде')
  await shows(t, turn('рассаде'), /включён.*Одобрено/)
  t.same(await flawsOf(page), [])
})
