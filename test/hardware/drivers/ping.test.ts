import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import t from 'tap'
import { Bench, optionsFor } from './bench.ts'

const ANSWER = 'echo "64 bytes from 127.0.0.1: icmp_seq=1 ttl=64 time=12.5 ms"'

/** Opens the driver with `script` as the only `ping` to be found. It notes its arguments in `$0.calls`. */
async function withProgram(t, script) {
  const folder = t.testdir()
  const program = join(folder, 'ping')
  if (script) writeFileSync(program, `#!/bin/sh\necho "ping $*" >> "$0.calls"\n${script}\n`, { mode: 0o755 })
  const path = process.env.PATH
  process.env.PATH = folder
  t.teardown(() => (process.env.PATH = path))
  const bench = new Bench()
  const sensor = await bench.open('ping', { host: '127.0.0.1' })
  return { bench, sensor, calls: () => readFileSync(`${program}.calls`, 'utf8').trim().split('\n') }
}

t.test('an answer gives the latency', async t => {
  const { sensor, calls } = await withProgram(t, ANSWER)
  t.strictSame(await sensor.read(), { reachable: 1, latency: 12.5 })
  t.strictSame(calls(), ['ping -n -c 1 127.0.0.1'])
})

t.test('one lost packet is not an outage', async t => {
  const { sensor } = await withProgram(t, `[ -e "$0.lost" ] || { : > "$0.lost"; exit 1; }\n${ANSWER}`)
  t.strictSame(await sensor.read(), { reachable: 1, latency: 12.5 })
})

t.test('an unreachable host is a value', async t => {
  const { sensor, calls } = await withProgram(t, 'echo "ping: connect: Network is unreachable" >&2; exit 2')
  t.match(await sensor.read(), { reachable: 0, latency: Error })
  t.equal(calls().length, 3)
})

t.test('a ping that hangs is ended by the clock', async t => {
  const { bench, sensor } = await withProgram(t, 'exec /bin/sleep 20')
  const reading = sensor.read()
  let values
  while (!(values = await Promise.race([reading, pause(10)]))) await bench.clock.advance('2s')
  t.equal(values.reachable, 0)
})

for (const [trouble, script] of [
  ['missing', undefined],
  ['forbidden', 'echo "ping: socket: Operation not permitted" >&2; exit 2'],
]) {
  t.test(`a ${trouble} program is a failure, not an outage`, async t => {
    const { sensor } = await withProgram(t, script)
    await t.rejects(sensor.read(), { code: 'PING_UNAVAILABLE', message: /iputils-ping/ })
  })
}

t.test('a host is a name or an address and nothing else', async t => {
  const accepted = { '::1': '::1', 'Router.local': 'router.local', 'роутер.test': 'xn--e1arfcif.test' }
  for (const [typed, host] of Object.entries(accepted)) {
    t.strictSame(await optionsFor('ping', { host: typed }), { host })
  }
  for (const host of [
    '',
    '-f',
    'a -f',
    'a;b',
    '$(a)',
    'a\nb',
    'http://a',
    'a:80',
    '127.0.1',
    'a'.repeat(300),
  ]) {
    await t.rejects(optionsFor('ping', { host }), { message: /not a host/ }, JSON.stringify(host.slice(0, 9)))
  }
})
