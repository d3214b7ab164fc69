import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createServer } from 'node:net'
import t from 'tap'
import { planFor } from '../../../src/commands/simulate/plan.ts'
import { timelineLines } from '../../../src/commands/simulate/wording.ts'
import { runCli } from '../../support/process.ts'
import { startRig } from '../../support/rig.ts'
import { scratchFolder } from '../../support/storage.ts'
import { fileWith, load, outcomeOf, storyOf } from './support.ts'

t.test('a held value switches, an unplugged probe stops it, and both are added up', async t => {
  const outcome = await outcomeOf('greenhouse', {
    for: '2h',
    set: ['soil=12 for 1h', 'soil=50 at 01:00'],
    fault: ['unplug soil at 25m for 20m'],
  })
  t.strictSame(storyOf(outcome), [
    '00:00:00 soil is held at 12',
    '00:05:00 pump on rule:water-when-dry',
    '00:05:20 pump off guard',
    '00:20:00 pump on rule:water-when-dry',
    '00:20:20 pump off guard',
    '00:25:00 soil is unplugged',
    '00:26:30 raised channel:soil',
    '00:45:00 soil is plugged in again',
    '00:45:00 resolved channel:soil',
    '00:50:00 pump on rule:water-when-dry',
    '00:50:20 pump off guard',
    '01:00:00 soil is no longer held at 12',
    '01:00:00 soil is held at 50',
  ])
  t.strictSame(outcome.outputs.pump, { safe: 'off', runs: 3, totalMs: 60_000, longestMs: 20_000, refused: 0 })
  t.strictSame(outcome.rules['water-when-dry'], { runs: 3, refused: 0, alerts: 0 })
  t.strictSame(outcome.channels.soil, { unit: '%', column: null, min: 12, max: 50, missingMs: 1_200_000 })
})

t.test('a power cut ends a run, and the limits outlast it', async t => {
  const request = { for: '990s', set: ['soil=12'], fault: ['power-cut at 5m 10s for 50s'] }
  const outcome = await outcomeOf('greenhouse', request, {
    more: 'rules: { water-when-dry: { repeat: 6m } }',
  })
  t.strictSame(storyOf(outcome).slice(1), [
    '00:05:00 pump on rule:water-when-dry',
    '00:05:10 the power is cut',
    '00:05:10 pump off power-cut',
    '00:06:00 the power is back',
    '00:12:00 pump on MIN_OFF',
    '00:16:00 pump on rule:water-when-dry',
    '00:16:20 pump off guard',
  ])
  t.match(outcome.outputs.pump, { runs: 2, totalMs: 30_000, refused: 1 })
})

t.test('a clock jump moves schedules, and not the length of a run', async t => {
  const more = 'rules: { morning: { at: "06:30", then: [{ turnOn: fan, for: 10m }] } }'
  const fault = ['clock-jump +20m at 5m', 'clock-jump -1h at 15m']
  const outcome = await outcomeOf('greenhouse', { start: '2027-06-01T06:00', for: '2h', fault }, { more })
  t.strictSame(storyOf(outcome), [
    '06:05:00 the clock jumps forward 20m',
    '06:30:00 fan on rule:morning',
    '06:35:00 the clock jumps back 1h',
    '05:40:00 fan off guard',
  ])
  t.equal(outcome.outputs.fan.totalMs, 600_000)
})

t.test('the same request has the same outcome', async t => {
  const request = { days: '1', fault: ['power-cut at 11h for 1h'] }
  const first = await outcomeOf('server-closet', request)
  t.ok(first.outputs.exhaust.runs > 1)
  t.strictSame(await outcomeOf('server-closet', request), first)
})

t.test('nothing that the profile names is contacted, and no driver of the owner is opened', async t => {
  let connections = 0
  const server = createServer(socket => {
    connections++
    socket.destroy()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.teardown(() => server.close())
  const url = `http://127.0.0.1:${server.address().port}`
  fileWith(
    `export default { name: 'plug', type: 'output', options: {}, open() { throw new Error('opened') } }`,
    'plug.mjs',
  )
  const more = `
drivers: [./plug.mjs]
devices: { buzzer: { driver: plug } }
alerts: { webhook: { url: "${url}" }, ntfy: { url: "${url}/topic" } }
llm: [{ provider: ollama, url: "${url}", model: any }]
mesh: { peers: ["${url}"] }
hub: { url: "${url}" }`
  const outcome = await outcomeOf('cold-chain', { days: '1', set: ['fridge=-1'] }, { more })
  t.equal(outcome.rules.freezing.alerts, 1)
  t.equal(outcome.outputs.buzzer.runs, 1)
  t.equal(connections, 0)
})

t.test('a replay alerts at the times in the file, through a gap and a step of its clock', async t => {
  const rows = '10:00,5 10:10,9 10:20,9 10:30,5 11:30,5 10:40,5 10:50,0 11:00,5'.split(' ')
  const csv = fileWith(`time,fridge\n${rows.map(row => `2024-03-14 ${row}`).join('\n')}`)
  const options = { more: 'rules: { sound-buzzer: null, freezing: { hold: null } }' }
  t.strictSame(storyOf(await outcomeOf('cold-chain', { csv }, options)), [
    '10:25:00 raised rule:too-warm',
    '10:30:00 resolved rule:too-warm',
    '10:40:00 fridge has no reading',
    '10:43:00 raised channel:fridge',
    '11:13:00 repeated channel:fridge',
    '11:30:00 fridge has readings again',
    '11:30:00 resolved channel:fridge',
    '11:40:00 its clock steps back 1h at line 7',
    '10:50:00 raised rule:freezing',
    '11:00:00 resolved rule:freezing',
  ])
  const part = { csv, start: '2024-03-14 10:12', for: '25m', set: ['fridge=5 at 10:13 for 1m'] }
  t.strictSame(storyOf(await outcomeOf('cold-chain', part, options)), [
    '10:13:00 fridge is held at 5',
    '10:14:00 fridge is no longer held at 5',
    '10:29:00 raised rule:too-warm',
    '10:30:00 resolved rule:too-warm',
  ])
})

t.test('the report of an agent replays to the alerts that the agent raised', async t => {
  const rig = await startRig(t, 'cold-chain', { values: { fridge: 5 } })
  for (const change of [
    () => rig.set('fridge', 9.125),
    () => rig.unplug('fridge'),
    () => rig.set('fridge', 5),
  ]) {
    await rig.advance('20m')
    change()
  }
  await rig.advance('20m')
  const period = 'from=2027-01-04T09:00:00Z&to=2027-01-04T10:20:00Z'
  const csv = fileWith(await rig.get(`/api/report?${period}&format=csv`))
  const { timeline, channels } = await outcomeOf('cold-chain', { csv })
  const words = ({ event, key }) => `${event} ${key}`
  t.strictSame(timeline.filter(({ kind }) => kind === 'alert').map(words), rig.told.map(words))
  t.match(channels, {
    fridge: { column: 'fridge', max: 9.125, missingMs: 1_200_000 },
    door: { column: 'door' },
  })
})

t.test('a long timeline keeps what is rare, and says what it left out', async t => {
  const outcome = await outcomeOf('cold-chain', { for: '3h', set: ['door=open', 'fridge=0 at 1h for 1m'] })
  const lines = timelineLines(outcome, false)
  t.ok(lines.length < 30)
  t.match(lines.join('\n'), /01:00:00 {2}CRITICAL {2}The fridge is freezing: 0 °C/)
  t.match(lines.at(-1), /^\d{3} lines are left out. --all shows them.$/)
  t.equal(timelineLines(outcome, true).length, outcome.timeline.length)
})

t.test('a wrong option is refused with its fix', async t => {
  const { profile } = await load('greenhouse')
  const wrong = [
    [{ days: '1', for: '1h' }, /not both/],
    [{ days: '3d' }, /--days "3d": Write a number/],
    [{ for: '0s' }, /more than zero/],
    [{ days: '5000' }, /the limit for this profile is 1100/],
    [{ start: '01/02/2027' }, /Write 2027-01-31/],
    [{ fault: ['flood'] }, /no such fault/],
    [{ fault: ['unplug soyl'] }, /Did you mean soil/],
    [{ fault: ['power-cut at 1h'] }, /how long it lasts/],
    [{ fault: ['unplug soil at 8d'] }, /outside the run, which lasts 7d/],
    [{ set: ['door=7'] }, /door takes on or off/],
    [{ dates: 'dmy' }, /Name one with --csv/],
    [{ csv: 'a.csv', timezone: 'BST' }, /a region and a city/],
  ]
  for (const [request, message] of wrong)
    await t.rejects(planFor(profile, request), { code: 'USAGE', message })
})

t.test('the command labels what it prints, and leaves nothing on disk', async t => {
  const folder = scratchFolder()
  const options = { cwd: folder, env: { HOME: folder, TMPDIR: folder, TZ: 'UTC', TSX_DISABLE_CACHE: '1' } }
  const csv = fileWith('time,fridge\n2024-03-14 10:00,0\n2024-03-14 11:00,5')
  const args = ['simulate', 'cold-chain', '--csv', csv, '--fault', 'power-cut at 90m for 1m']
  const [words, json] = await Promise.all([runCli(args, options), runCli([...args, '--json'], options)])
  t.equal(words.status, 0)
  t.match(words.stdout, /^SIMULATION of Pharmacy fridge/)
  t.match(words.stdout, 'A replay cannot show how the outputs would have changed the readings.')
  t.match(words.stdout, /^buzzer on +1 +1h +1h +0$/m)
  t.match(JSON.parse(json.stdout), { simulated: true, outputs: { buzzer: { totalMs: 3_600_000 } } })
  t.strictSame(
    readdirSync(folder).filter(name => !name.startsWith('tsx')),
    [],
  )
})
