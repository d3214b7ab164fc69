// Whether time and memory grow faster than the job: an agent with the usual devices, skills, facts and peers, then ten times as many.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually, MESH_KEY, startAgent as startPeer } from '../test/support/mesh.ts'
import { startAgent } from '../test/support/process.ts'
import { scratchFolder } from '../test/support/storage.ts'
import { Asker, cpuMs, memory, printTable, profileFile, withCleanUp } from './support.ts'

const USUAL = { sensors: 6, skills: 5, facts: 200, peers: 3 }
const [REQUESTS, IDLE_MS] = [500, 20_000]

// The peers all run in this process, and each listens for its exit.
process.setMaxListeners(0)

const some = (count, make) => Array.from({ length: count }, (_, n) => make(n))
/** A word of its own for each number, since names hold no digits. */
const word = n => `z${String(n).replace(/\d/g, digit => `${'bcdfghjklm'[digit]}u`)}x`

const probe = (name, n) => [name, { driver: 'ds18b20', id: `28-${String(n).padStart(12, '0')}`, every: '1s' }]

function writeSkill(folder, n) {
  const skill = {
    description: 'Reports one probe.',
    triggers: { en: [`do the ${word(n)} round`] },
    devices: { probe: { type: 'channel', kind: 'contact' } },
    tools: ['read_channel'],
    steps: [{ read: '{probe}' }],
    answer: { en: 'It is {probe.value}.' },
  }
  const home = join(folder, 'skills', `round-${n}`)
  mkdirSync(home, { recursive: true })
  writeFileSync(join(home, 'skill.json'), JSON.stringify(skill))
  writeFileSync(join(home, 'tests.json'), JSON.stringify([{ say: skill.triggers.en[0] }]))
}

async function measure(t, times) {
  const { sensors, skills, facts, peers } = Object.fromEntries(
    Object.entries(USUAL).map(([name, count]) => [name, count * times]),
  )
  const others = []
  for (let n = 0; n < peers; n++) {
    const devices = Object.fromEntries([probe(`far${word(n)}`, n)])
    const access = { peers: { all: { requestsPerMinute: 100_000 } }, total: { requestsPerMinute: 100_000 } }
    others.push(await startPeer(t, `peer-${n}`, JSON.stringify({ devices, access })))
  }
  const folder = scratchFolder()
  some(skills, n => writeSkill(folder, n))
  const profile = {
    devices: {
      ...Object.fromEntries(some(sensors, n => probe(word(n), n))),
      door: { driver: 'gpio-input', gpio: 27 },
    },
    rules: Object.fromEntries(
      // oxlint-disable-next-line unicorn/no-thenable -- It is a key of the profile.
      some(sensors, n => [`hot-${n}`, { when: `${word(n)} > 90`, then: [{ alert: 'Hot' }] }]),
    ),
    mesh: { mdns: false, peers: others.map(({ url }) => url) },
  }
  const env = { HERCULES_MESH_KEY: MESH_KEY }
  const { url, key, api, child } = await startAgent(t, profileFile(JSON.stringify(profile)), { folder, env })
  const figures = { 'CPU to start, ms': cpuMs(child.pid) }
  const cpuDuring = async work => -cpuMs(child.pid) + (await work().then(() => cpuMs(child.pid)))

  for (let n = 0; n < facts; n++)
    await api('POST', '/api/facts', { text: `The ${word(n)} valve is on shelf ${n}` })
  const online = async () =>
    (await api('GET', '/api/peers')).body.peers.filter(peer => peer.trusted && peer.online)
  await eventually('every peer', async () => (await online()).length === peers, 60_000)
  await sleep(IDLE_MS)
  figures['Idle CPU, %'] = (100 * (await cpuDuring(() => sleep(IDLE_MS)))) / IDLE_MS
  figures['Idle memory, MiB'] = memory(child.pid, 'VmRSS')

  const asker = new Asker(url, key)
  t.teardown(() => asker.close())
  const sentences = {
    'A reading': n => `what is the ${word(n % sensors)} temperature?`,
    'A skill package': n => `do the ${word(n % skills)} round`,
    'A recall': n => `what do you remember about the ${word(n % facts)} valve?`,
    'A forwarded reading': n => `what is the far${word(n % peers)} temperature?`,
  }
  for (const [name, sentence] of Object.entries(sentences)) {
    const askAll = async () => {
      for (let n = 0; n < REQUESTS; n++) {
        const reply = await asker.ask(sentence(n))
        if (reply.status !== 'ok') throw new Error(`"${sentence(n)}" was answered ${JSON.stringify(reply)}`)
      }
    }
    await askAll()
    figures[`${name}, ms of CPU`] = (await cpuDuring(askAll)) / REQUESTS
  }
  return figures
}

const [usual, tenfold] = [await withCleanUp(t => measure(t, 1)), await withCleanUp(t => measure(t, 10))]
console.log(
  `The usual: ${Object.entries(USUAL)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ')}. Target: a ratio of 10 at most.`,
)
printTable([
  ['', 'Usual', 'Ten times', 'Ratio'],
  ...Object.keys(usual).map(name => [
    name,
    ...[usual[name], tenfold[name], tenfold[name] / usual[name]].map(value => value.toFixed(2)),
  ]),
])
