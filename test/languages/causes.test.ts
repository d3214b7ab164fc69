import { parse } from 'csv-parse/sync'
import t from 'tap'
import { textOf } from '../../src/base/errors.ts'
import { word } from '../../src/base/messages.ts'
import { loadAgentProfile } from '../../src/commands/load-profile.ts'
import { startSite } from '../modules/sync/site.ts'
import { OWNER_KEY, Rig, startRig } from '../support/rig.ts'

/** The Latin words of a text, but for paths, settings with a value and names of parts, which are alike in any language. */
const latinIn = text =>
  [...new Set(text.replace(/\S*[/=]\S*/g, '').match(/\b[A-Za-z][a-z]{2,}\b/g))].sort((a, b) =>
    a < b ? -1 : 1,
  )

const PROBES = '/sys/bus/w1/devices'
const BROKEN = `
agent: { name: Теплица }
devices:
  absent: { driver: ds18b20, id: 28-000000000001, names: [погреб] }
  shorted: { driver: ds18b20, id: 28-000000000002, names: [бак] }
  garbled: { driver: ds18b20, id: 28-000000000003, names: [грядка] }
  air: { driver: bme280, names: [теплица] }
  foreign: { driver: bme280, address: 0x77, names: [сарай] }
  soil: { driver: ads1115, names: [почва] }
  co2: { driver: mh-z19, names: [углекислый газ] }
  dht: { driver: dht22, gpio: 5, names: [чердак] }
  wild: { driver: ds18b20, id: 28-000000000004, names: [улица], range: [-5.5, 10] }
`

function breakSensors(board) {
  const answer = (id, text) => board.files.set(`${PROBES}/28-00000000000${id}/w1_slave`, text)
  answer(2, '00 00 00 00 00 00 00 00 00 : crc=00 YES')
  answer(3, 'ff ff ff ff ff ff ff ff ff : crc=c9 NO')
  answer(4, '98 01 4b 46 7f ff 08 10 22 : crc=22 YES')
  board.attachChip(1, 0x77, { write() {}, read: () => Buffer.of(0x55) })
}

t.test('sensors that fail in nine ways are explained in Russian wherever they are shown', async t => {
  const rig = await startRig(t, BROKEN, { wire: breakSensors })
  await rig.advance('10m')
  await rig.restart()
  await rig.advance('5m')
  const { channels } = await rig.getIn('ru', '/api/devices')
  const ids = Object.keys(channels)
  const reasons = [...new Set(Object.values(channels).map(({ reason }) => reason))]
  t.equal(reasons.length, 9)
  t.equal(channels.wild.reason, 'Пришло 25,5, а возможны значения от -5,5 до 10. Проверьте датчик и провода.')
  const typed = ['Wire', 'config', 'txt']
  t.strictSame(latinIn(reasons.join(' ')), typed, 'cards')

  const alerts = (await rig.getIn('ru', '/api/alerts')).alerts.filter(({ key }) => key.startsWith('channel:'))
  t.equal(alerts.length, 9)
  t.strictSame(latinIn(alerts.map(({ message }) => message).join(' ')), typed, 'alerts')

  for (const id of ids) {
    const { gaps } = await rig.getIn('ru', `/api/history/${id}/chart`)
    t.equal(gaps[0].detail, channels[id].reason, `the gap of ${id}`)
  }
  t.match(
    (await rig.get('/api/history/wild')).gaps[0].detail,
    'It gave 25.5, outside the plausible -5.5 to 10.',
  )
})

const FRIDGE = `
agent: { name: Аптека, timezone: Europe/Moscow }
devices:
  fridge: { driver: ds18b20, names: [fridge, холодильник], limits: { min: 2.5, max: 8 } }
  air: { driver: bme280, names: [склад] }
`

t.test("a report is in the agent's language, or in the one that is asked for", async t => {
  const rig = await startRig(t, FRIDGE, { start: Date.parse('2027-01-04T09:00:00Z'), values: { fridge: 5 } })
  for (const change of [
    () => rig.set('fridge', 9.25),
    () => rig.unplug('fridge'),
    () => rig.set('fridge', 1),
  ]) {
    await rig.advance('10m')
    change()
  }
  await rig.advance('10m')
  await rig.restart({ how: 'kill' })
  await rig.advance('10m')

  const page = await rig.get('/api/report')
  t.match(page, '<html lang="ru">')
  const shown = page.replace(/<style>.*<\/style>/s, '').replace(/<[^>]*>/g, ' ')
  const names = ['Edge', 'Hercules', 'air', 'fridge', 'humidity', 'pressure', 'temperature']
  t.strictSame(latinIn(shown), names, 'only the product and the ids are in Latin letters')
  for (const part of [
    'холодильник',
    'давление склада',
    'гПа',
    'норма от 2,5 до 8 °C',
    '04.01.2027 12:10:00 +03:00',
    '9,3 °C',
  ])
    t.match(shown, part)
  t.notMatch(shown, /\d{4}-\d\d-\d\d/)
  t.match(await rig.get('/api/report?language=en'), /<html lang="en">.*limits 2\.5 to 8 °C.*Too high\./s)
  t.equal((await rig.api('GET', '/api/report?language=xx')).status, 400)

  const [ru, en] = await Promise.all(
    ['ru', 'en'].map(async it =>
      parse(await rig.get(`/api/report?format=csv&language=${it}`), { bom: true, columns: true }),
    ),
  )
  const forMachines = rows => rows.map(row => ({ ...row, detail: '' }))
  t.strictSame(forMachines(ru), forMachines(en))
  t.ok(ru.some(({ detail }) => detail === 'Датчик отключён (симуляция).'))
})

t.test("the hub words an agent's gap for its own reader", async t => {
  const site = await startSite(t)
  site.agent.unplug('inside')
  await site.run('5m')
  await site.drained()
  const detailIn = async language => {
    const headers = { 'x-api-key': OWNER_KEY, 'accept-language': language }
    const response = await site.hub.server.inject({ url: '/api/fleet/fridge/history/inside/chart', headers })
    return response.json().gaps[0].detail
  }
  t.equal(await detailIn('ru'), 'Датчик отключён (симуляция).')
  t.equal(await detailIn('en'), 'The sensor is unplugged (simulated).')
})

async function refusalOf(profile, env = {}) {
  const { profileFile } = new Rig(profile)
  return loadAgentProfile(profileFile, env).then(
    () => Promise.reject(new Error('The profile was taken.')),
    error => error,
  )
}

t.test("a profile's problems are in Russian, but for what was typed or is to be typed", async t => {
  const { problems } = await refusalOf(`
agent: { timezone: Москва, имя: 1 }
devices:
  насос: { driver: relay, gpio: 17, maxOn: 20, interlock: [насос] }
  свет: { driver: relay, gpio: 17, safe: может }
  бак: { driver: ds18b20, every: 1ms, range: [9, 1], limits: { max: 5 кг } }
  диммер: { driver: pwm, gpio: 5 }
  воздух: { driver: bme280, address: 1 }
history: { maxSize: 5 }
`)
  t.equal(problems.length, 12)
  const russian = problems.map(({ text }) => word(text, 'ru').replace(/списка: .*/, ''))
  t.strictSame(latinIn(russian.join(' ')), [])
  t.ok(russian.includes('Вывод 17 уже занят выходом «насос». Выберите свободный.'))
})

t.test('a secret that a problem would quote is in neither wording, nor in what is stored', async t => {
  const env = { PUMP_TOKEN: 'hunter2 and more' }
  const error = await refusalOf('devices: { pump: { driver: relay, gpio: "${PUMP_TOKEN}" } }', env)
  t.match(word(textOf(error), 'ru'), 'devices.pump.gpio: «***» здесь не подходит.')
  t.notMatch(JSON.stringify([error.text, error.problems]), 'hunter2')
})
