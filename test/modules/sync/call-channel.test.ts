import { deflateRawSync } from 'node:zlib'
import t from 'tap'
import { OWNER } from '../../../src/access/caller.ts'
import { HerculesError } from '../../../src/base/errors.ts'
import { silentLog } from '../../../src/base/log.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { hubBackoff } from '../../../src/modules/sync/link/uplink.ts'
import { CallChannel } from '../../../src/modules/sync/link/call-channel.ts'
import { Network } from './network.ts'

function pair(handlers = {}) {
  const [clock, network, closed] = [new SimulatedClock(), new Network(), []]
  const ends = network.connect()
  const options = {
    handlers: new Map(Object.entries(handlers)),
    admit() {},
    clock,
    log: silentLog,
    onOpen() {},
  }
  const [near] = [ends.agent, ends.hub].map(
    wire =>
      new CallChannel(
        { id: 'far', wire, identify: () => OWNER },
        { ...options, onClose: why => closed.push(why) },
      ),
  )
  network.deliver()
  const call = async (method, params?) => {
    const outcome = near.call(method, params, { timeoutMs: 1000 }).catch(error => error)
    do await clock.advance(0)
    while (network.deliver())
    await clock.advance(1000)
    return outcome
  }
  return { near, ends, network, closed, call }
}

t.test('a call that fails tells why, and leaves the link up', async t => {
  const { call, closed } = pair({
    echo: params => params,
    refuse: () => Promise.reject(new HerculesError('FORBIDDEN', 'No.')),
    crash: () => Promise.reject(new Error('a secret')),
    big: () => 'x'.repeat(3e6),
    never: () => new Promise(() => {}),
  })
  t.match(await call('refuse'), { code: 'FORBIDDEN', message: 'No.' })
  t.match(await call('crash'), { code: 'NO_REPLY', message: /^Something went wrong/ })
  t.match(await call('constructor'), { code: 'NOT_FOUND' })
  t.match(await call('big'), { code: 'TOO_LARGE' })
  t.match(await call('echo', 'x'.repeat(3e6)), { code: 'TOO_LARGE' })
  t.match(await call('echo', JSON.parse('['.repeat(20) + ']'.repeat(20))), { code: 'BAD_REQUEST' })
  t.same(await call('echo', { word: 'насос' }), { word: 'насос' })
  for (let n = 0; n < 32; n++) t.match(await call('never'), { code: 'NO_REPLY' })
  t.match(await call('echo'), { code: 'TOO_MANY' })
  t.same(closed, [])
})

t.test('a frame that is not one, or inflates past the limit, closes the link', async t => {
  const padded = deflateRawSync(`{"sent":1${' '.repeat(3e6)}}`)
  for (const data of [Buffer.from('hello'), deflateRawSync('{"sent":"now"}'), padded]) {
    const { near, ends, closed } = pair()
    ends.agent.onData(data)
    t.match(closed, [/cannot be read/])
    await t.rejects(near.call('echo', 1, { timeoutMs: 1000 }), { code: 'NOT_DELIVERED' })
  }
})

t.test('retries spread out and slow down, to half a minute', async t => {
  const fleet = Array.from({ length: 200 }, () => hubBackoff())
  for (const ceiling of [1000, 2000, 4000, 8000, 16_000, 30_000, 30_000]) {
    const waits = fleet.map(backoff => backoff.next())
    t.ok(waits.every(wait => wait >= ceiling / 2 && wait <= ceiling) && new Set(waits).size > 50)
  }
})
