// What forwarding costs, between real processes on loopback: npm run build && node --import=tsx bench/mesh.ts
import { writeFileSync } from 'node:fs'
import { Agent } from 'node:http'
import { join } from 'node:path'
import { httpRequest } from '../src/base/http-client.ts'
import { envelopeOf, eventually, FRIDGE, GATEWAY, GREENHOUSE, MESH_KEY } from '../test/support/mesh.ts'
import { startAgent } from '../test/support/process.ts'
import { scratchFolder } from '../test/support/storage.ts'

const [WARM_UP, ROUNDS] = [300, 400]
const UNLIMITED =
  'access: { peers: { all: { requestsPerMinute: 100000 } }, total: { requestsPerMinute: 100000 } }'

const cleanUps = []
const connections = new Agent({ keepAlive: true })
let sentences = 0

function start(id, profile, peers) {
  const file = join(scratchFolder(), 'profile.yaml')
  const mesh = JSON.stringify({ mdns: false, peers: peers.map(({ url }) => url) })
  writeFileSync(file, `${profile.replace('agent: { ', `agent: { id: ${id}, `)}\nmesh: ${mesh}\n${UNLIMITED}`)
  return startAgent({ teardown: step => cleanUps.push(step) }, file, { env: { HERCULES_MESH_KEY: MESH_KEY } })
}

async function timeToAnswer({ url, key }, text) {
  const body = JSON.stringify(envelopeOf(text))
  const request = { method: 'POST', headers: { 'x-api-key': key }, body, agent: connections }
  const startedAt = performance.now()
  const response = await httpRequest(`${url}/api/mesh/intent`, {
    ...request,
    signal: AbortSignal.timeout(30_000),
  })
  const ms = performance.now() - startedAt
  const { status, agent } = JSON.parse(response.body)
  if (status !== 'ok' || agent !== 'fridge') throw new Error(`"${text}" was answered ${response.body}`)
  return ms
}

/** No agent has parsed this one before: its spaces spell a new number. */
function newSentence() {
  const count = ++sentences
  return ['is', 'the', 'buzzer', 'on', 'right', 'now?']
    .map((word, n) => word + ' '.repeat(1 + ((count >> (3 * n)) & 7)))
    .join('')
}

/** Local and forwarded take turns, so that whatever else the machine does falls on both. */
async function compare(name, fridge, gateway, sentence) {
  const [local, forwarded] = [[], []]
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    local.push(await timeToAnswer(fridge, sentence()))
    forwarded.push(await timeToAnswer(gateway, sentence()))
  }
  const quantile = (times, share) => times.slice(WARM_UP).sort((a, b) => a - b)[Math.floor(ROUNDS * share)]
  const [near, far] = [local, forwarded].map(times => quantile(times, 0.5))
  const figures = [near, far, far - near, quantile(forwarded, 0.95)]
  console.log(name.padEnd(32) + figures.map(ms => ms.toFixed(2).padStart(12)).join(''))
}

try {
  const fridge = await start('fridge', FRIDGE, [])
  const gateway = await start('gateway', GATEWAY, [fridge])
  console.log(
    'Median ms. Target: under 3 more.'.padEnd(32) +
      ['local', 'forwarded', 'more', 'its p95'].map(it => it.padStart(12)).join(''),
  )
  let running = 2
  for (const size of [2, 25]) {
    for (; running < size; running++) await start(`greenhouse-${running}`, GREENHOUSE, [gateway, fridge])
    await eventually('every agent', async () => {
      const { peers } = (await gateway.api('GET', '/api/peers')).body
      return peers.filter(({ trusted, online }) => trusted && online).length === size - 1
    })
    const first = await timeToAnswer(gateway, 'is the buzzer off?')
    await compare(`${size} agents, one sentence`, fridge, gateway, () => 'is the buzzer on?')
    await compare(`${size} agents, new sentences`, fridge, gateway, newSentence)
    console.log(`${size} agents, the first question`.padEnd(44) + first.toFixed(2).padStart(12))
  }
} finally {
  connections.destroy()
  await Promise.all(cleanUps.map(step => step()))
}
