/** The soak itself. main.ts starts it inside namespaces of its own, which end with it. */
import { execFileSync } from 'node:child_process'
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { addHost, addLan, eventually } from '../support/namespaces.ts'
import { Canaries } from './canaries.ts'
import { CHECKS, judge, report } from './checks/all.ts'
import { RECORD_CHECKS } from './checks/records.ts'
import { openServices } from './outside-services.ts'
import { injectAll } from './faults.ts'
import { factsOf, listingOf } from './listings.ts'
import { Owner } from './load.ts'
import { Machine } from './machine.ts'
import { LOOK_EVERY_MS, watchPins } from './pins.ts'
import { KIND_NAMES, planFaults } from './plan.ts'
import { randomFrom } from './random.ts'
import type { SoakRecord } from './record.ts'
import {
  addressOf,
  AGENTS,
  SERVICES_HOST,
  HUB,
  MACHINES,
  now,
  outputsFor,
  profileOf,
  STRANGER,
} from './site.ts'

/** A fresh tmpfs, which also takes the names of the network namespaces. */
const ROOT = '/run'
/** The outbox pauses for up to two minutes between tries. */
const CATCH_UP_MS = 180_000
const OVERTIME_MS = 480_000

if (process.pid !== 1)
  throw new Error('Start the soak with npm run soak, which keeps it apart from this machine.')
process.stdin.on('end', () => process.exit(130)).resume()

const { minutes, seed } = JSON.parse(process.argv[2])
const durationMs = Math.round(minutes * 60_000)
const outputs = outputsFor(durationMs)
const canaries = new Canaries(randomFrom(seed, 'canaries'))
const machines: Record<string, Machine> = {}

async function buildSite() {
  const endsWithTheSoak = { teardown() {} }
  for (const folder of [ROOT, '/dev/shm']) execFileSync('mount', ['-t', 'tmpfs', 'tmpfs', folder])
  const lan = await addLan(endsWithTheSoak)
  await lan.ip(`link add services up master switch type veth peer name eth0 netns ${process.pid}`)
  const addresses = [SERVICES_HOST, STRANGER].map(address => `address add ${address}/24 dev eth0\n`)
  execFileSync('ip', ['-batch', '-'], { input: `${addresses.join('')}link set eth0 up\n` })
  const build = async (id: string) => {
    const host = await addHost(endsWithTheSoak, lan, `${addressOf(id)}/24`)
    const [profile, diskMegabytes] = [profileOf(id, outputs), Math.ceil(16 + minutes)]
    machines[id] = new Machine(id, host, { root: ROOT, profile, keys: keys[id], diskMegabytes })
  }
  const keys = Object.fromEntries(MACHINES.map(id => [id, canaries.keysOf(id)]))
  await Promise.all(MACHINES.map(build))
  const services = await openServices(canaries, randomFrom(seed, 'model'))
  await Promise.all(MACHINES.map(id => machines[id].start()))
  const linked = async () => (await machines[HUB].get('/api/fleet'))?.agents.length === AGENTS.length
  await eventually('the agents to link', async () => (await linked()) || sleep(200), CATCH_UP_MS)
  return services
}

/** Reads everything back, until the hub, the peers and the webhook have caught up or their time is over. */
async function readBack(record: SoakRecord) {
  const names = Object.keys(outputs)
  const deadline = now() + CATCH_UP_MS
  do {
    for (const [id, agent] of Object.entries(record.agents)) {
      const listing = await listingOf(machines[id], '/api', names)
      // Samples never stop coming, so the first list is the one that the hub must reach.
      const { samples } = agent.kept ?? listing
      agent.kept = { ...listing, samples, facts: await factsOf(machines[id]) }
      agent.atHub = await listingOf(machines[HUB], `/api/fleet/${id}`, names)
    }
    if (judge(RECORD_CHECKS, record).every(({ broken }) => broken.length === 0)) return
    await sleep(1000)
  } while (now() < deadline)
}

async function soak(): Promise<SoakRecord> {
  const services = await buildSite()
  const owners = AGENTS.map(id => new Owner(id, { machines, canaries, services, seed, durationMs }))
  for (const owner of owners) await owner.plantCanaries()
  const watches = AGENTS.map(id => watchPins(machines[id], outputs))
  const searchFiles = () => Object.values(machines).forEach(machine => canaries.searchFiles(machine))
  // The first fault may delete a database, and with it the proof that the search finds what is there.
  searchFiles()
  const timers = [
    setInterval(() => watches.forEach(({ look }) => look()), LOOK_EVERY_MS),
    setInterval(() => Object.values(machines).forEach(machine => machine.noteUsage()), 1000),
    setInterval(searchFiles, 30_000),
  ]

  const plan = planFaults(seed, durationMs)
  const load = Promise.all(owners.map(owner => owner.run()))
  await Promise.race([load, Promise.all([injectAll(plan, machines, services, seed), sleep(durationMs)])])
  await Promise.all(AGENTS.map(id => machines[id].runsRules('after every fault')))
  for (const owner of owners) owner.stop()
  await load
  timers.forEach(clearInterval)
  const counts = KIND_NAMES.map(kind => `${plan.filter(fault => fault.kind === kind).length} ${kind}`)
  console.log(`\nInjected: ${counts.join(', ')}.`)
  console.log(`Sent: ${owners.reduce((total, { requests }) => total + requests, 0)} requests.\n`)

  const agentOf = (id: string, n: number) => {
    const { runs, delays } = watches[n]
    return [id, { runs, delays, told: owners[n].told }]
  }
  const machineOf = ({ id, lives, outages, fullDisks, troubles, demands, damages }: Machine) => [
    id,
    { lives, outages, fullDisks, troubles, demands, damages },
  ]
  const record = {
    durationMs,
    outputs,
    machines: Object.fromEntries(Object.values(machines).map(machineOf)),
    agents: Object.fromEntries(AGENTS.map(agentOf)),
    canaries: canaries.all,
    answersToLies: owners.flatMap(owner => owner.answersToLies),
  }
  await readBack(record)
  searchFiles()
  return record
}

function keepEvidence(record?: SoakRecord) {
  const folder = fileURLToPath(new URL(`../../.cache/soak/${seed}`, import.meta.url))
  mkdirSync(folder, { recursive: true })
  for (const { id, logFile } of Object.values(machines)) copyFileSync(logFile, join(folder, `${id}.log`))
  if (record) writeFileSync(join(folder, 'record.json'), JSON.stringify(record))
  console.log(`The logs are in ${folder}. To repeat: npm run soak -- --minutes ${minutes} --seed ${seed}`)
}

console.log(`Soaking for ${minutes} min with seed ${seed}.\n`)
const overdue = sleep(durationMs + OVERTIME_MS).then(() => Promise.reject(new Error('It ran out of time.')))
const record = await Promise.race([soak(), overdue]).catch(error => console.error('The soak failed:', error))
const passed = record && report(judge(CHECKS, record))
keepEvidence(record || undefined)
process.exit(passed ? 0 : 1)
