import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { word } from '../../src/base/messages.ts'
import { texts } from '../../src/control/texts.ts'
import { startReceiver } from '../control/alerts/receiver.ts'
import { startSite } from '../modules/sync/site.ts'
import { envelopeOf } from '../support/mesh.ts'
import { OWNER_KEY, startRig } from '../support/rig.ts'

const FRIDGE = `
devices:
  inside: { driver: ds18b20, names: [холодильник], limits: { max: 8 } }
  fan: { driver: relay, gpio: 17, names: [вытяжка] }
rules:
  cool: { when: inside > 9, then: [{ turnOn: fan }] }
`
const ENGLISH = 'inside is above its limit of 8 °C: 9.5 °C.'
const RUSSIAN = 'Показание «холодильник» выше предела 8 °C: 9,5 °C.'
const inRussian = { 'x-api-key': OWNER_KEY, 'accept-language': 'ru' }

async function warmFridge(t, more = '') {
  const rig = await startRig(t, FRIDGE + more, { values: { inside: 9.5 } })
  await rig.advance('15m')
  return rig
}

for (const [agent, own, ntfy, webhook] of [
  ['{ name: Pharmacy }', '', ENGLISH, ENGLISH],
  ['{ name: Аптека }', '', RUSSIAN, RUSSIAN],
  ['{ name: Pharmacy, language: ru }', 'language: en', RUSSIAN, ENGLISH],
]) {
  t.test(`destinations follow the agent ${agent}, unless they have a language`, async t => {
    const { url, received } = await startReceiver(t)
    const alerts = `{ ntfy: { url: "${url}/topic" }, webhook: { url: "${url}/hook", ${own} } }`
    await warmFridge(t, `agent: ${agent}\nalerts: ${alerts}`)
    for (let turn = 0; turn < 5000 && received.length < 2; turn++) await sleep(2)
    const heard = path => received.find(it => it.path === path).body
    t.equal(heard('/').message.split('\n')[0], ntfy)
    t.equal(heard('/hook').message, webhook)
    t.equal(heard('/hook').text, undefined, 'the stored message stays here')
  })
}

t.test('alerts, activity and approvals are worded for each reader, after a restart too', async t => {
  const rig = await warmFridge(t)
  const summary = texts.frozen({ output: 'fan' })
  await rig.until(rig.runtime.parts.approvals.request({ kind: 'test', summary, subject: 1, ttlMs: 60_000 }))
  rig.set('inside', 5)
  await rig.advance(0)
  await rig.restart()
  t.has((await rig.get('/api/alerts')).past, [{ message: ENGLISH }])
  t.has((await rig.getIn('ru', '/api/alerts')).past, [{ message: RUSSIAN }])
  const reason = 'inside > 9 (inside = 9.5 °C)'
  t.has((await rig.get('/api/actions')).actions.at(-1), { reason, why: 'inside temperature: 9.5 °C' })
  t.has((await rig.getIn('ru', '/api/actions')).actions.at(-1), {
    reason,
    why: 'холодильник: 9,5 °C',
  })
  t.match(await rig.say('почему включилась вытяжка?'), 'правило cool, холодильник: 9,5 °C')
  const [approval] = (await rig.getIn('ru', '/api/approvals')).approvals
  t.match(approval.summary, /^Агент завис/)
  const decide = () => rig.api('POST', `/api/approvals/${approval.id}`, { decision: 'reject' }, inRussian)
  t.match((await decide()).body.result.text, /^Отклонено: Агент завис/)
  t.equal((await decide()).body.error.message, 'По этому запросу уже есть решение.')
})

t.test("a refusal and a sensor's failure are told in Russian throughout", async t => {
  const rig = await startRig(t, FRIDGE.replace('gpio: 17', 'gpio: 17, minOff: 5m'), { values: { inside: 5 } })
  const put = on => rig.until(rig.api('PUT', '/api/outputs/fan', { on }, inRussian))
  await put(true)
  await put(false)
  t.match((await put(true)).body.error, { code: 'MIN_OFF', message: /^[^a-z]+$/i })
  rig.unplug('inside')
  await rig.advance('5m')
  t.match(await rig.say('какая температура?'), /Причина: [^a-z]+$/i)
})

t.test('a language that has no texts is refused', async t => {
  const rig = await startRig(t, FRIDGE)
  const { error } = (await rig.reload(`${FRIDGE}agent: { language: klingon }`)).body
  t.match(error.message, 'There are no texts in the language "klingon". Write one of: en, ru.')
})

t.test("a hub words an agent's alerts and activity for its own reader", async t => {
  const site = await startSite(t, `${FRIDGE}agent: { id: fridge }`)
  site.agent.set('inside', 9.5)
  await site.run('18m')
  const read = async (path, language) =>
    (
      await site.hub.api('GET', `/api/fleet/fridge/${path}`, undefined, {
        ...inRussian,
        'accept-language': language,
      })
    ).body[path]
  t.has(await read('alerts', 'en'), [{ message: ENGLISH }])
  t.has(await read('alerts', 'ru'), [{ message: RUSSIAN }])
  t.has(await read('actions', 'ru'), [{ why: 'холодильник: 9,5 °C' }])
})

const COLD_ROOM = `
devices:
  inside: { driver: ds18b20, names: [холодильник] }
  door: { driver: gpio-input, gpio: 5, names: [дверь] }
  fan: { driver: relay, gpio: 17, names: [вытяжка] }
rules:
`

t.test('a rule is described in Russian throughout', async t => {
  const conditions = {
    'inside < 2 °C or inside > 46.4 °F': 'холодильник ниже 2 °C или холодильник выше 8 °C',
    'door == on': 'дверь открыта',
    'door != on and not fan': 'дверь закрыта и вытяжка выключена',
    '(door or fan) and inside >= 0.5': '(дверь открыта или вытяжка включена) и холодильник не ниже 0,5 °C',
    'not (door and inside <= 3)': 'не (дверь открыта и холодильник не выше 3 °C)',
    'avg(inside, 10m) > 8': 'холодильник, среднее за 10 мин выше 8 °C',
    '(inside - 1) * 2 > 9': '(холодильник − 1 °C) × 2 выше 9',
  }
  const rules = Object.keys(conditions).map(
    (when, index) => `  r${index}: { when: "${when}", then: [{ alert: Look, ru: Проверьте }] }\n`,
  )
  const rig = await startRig(t, COLD_ROOM + rules.join(''))
  const described = async language =>
    (await rig.get(`/api/rules?language=${language}`)).rules.map(it => it.description)
  t.strictSame(
    await described('ru'),
    Object.values(conditions).map(it => `когда ${it}, отправлять оповещение "Проверьте"`),
  )
  t.strictSame(
    await described('en'),
    Object.keys(conditions).map(it => `when ${it}, send the warning "Look"`),
  )
})

t.test('a state agrees with its name, and a lost reading is told in words', async t => {
  const rules = `  air: { when: door, hold: fan }
  cold: { when: inside < 1, then: [{ alert: "Freezing: {inside}", ru: "Замерзает: {inside}" }] }`
  const rig = await startRig(t, COLD_ROOM + rules, { values: { inside: 0.3, door: 1 } })
  await rig.advance('1m')
  t.has((await rig.getIn('ru', '/api/actions')).actions, [{ why: 'дверь: открыта' }])
  rig.unplug('inside')
  await rig.advance('5m')
  t.equal(rig.alerts()[0].message, 'Freezing: no reading')
  t.match(await rig.say('есть оповещения?'), /^2 оповещения:\n.*• Замерзает: нет показаний$/ms)
})

t.test("a hub knows the owner's names, and tells of a silent agent in its own zone and words", async t => {
  const profile = name => `
agent: { id: fridge }
devices:
  air: { driver: bme280, names: [воздух] }
  cellar: { driver: ds18b20, names: [погреб] }
  fan: { driver: relay, gpio: 17, names: [${name}] }
hub: { channels: [air.temperature] }`
  const site = await startSite(t, profile('вытяжка'), { hubZone: 'Asia/Tokyo' })
  await site.drained()
  t.has(await site.hub.get('/api/fleet/fridge'), {
    channels: [{ id: 'air.temperature', labels: { ru: 'температура воздуха' } }],
    outputs: [{ id: 'fan', names: { en: 'fan', ru: 'вытяжка' } }],
  })
  t.notMatch(site.hub.store.get('SELECT about FROM fleet_agents').about, /cellar|погреб/)
  await site.agent.reload(profile('обдув'))
  await site.drained()
  t.has((await site.hub.get('/api/fleet/fridge')).outputs, [{ names: { ru: 'обдув' } }])

  await site.offline('1h')
  const { lastContact } = await site.hub.get('/api/fleet/fridge')
  const since = new Date(Date.parse(lastContact) + 9 * 3_600_000).toISOString().slice(0, 16).replace('T', ' ')
  const [{ text }] = site.hub.runtime.records.notices.active()
  t.match(word(text, 'ru'), `Агент fridge молчит с ${since}.`)
  t.match(word(text, 'en'), `fridge has been silent since ${since}.`)
  for (const request of [
    ['POST', '/api/fleet/fridge/intent', envelopeOf('статус')],
    ['GET', '/api/traces/0af7651916cd43dd8448eb211c80319c', undefined],
  ])
    t.match(
      (await site.hub.api(...request, inRussian)).body.error.message,
      /^(У агента fridge|Этого запроса)/,
    )
})
