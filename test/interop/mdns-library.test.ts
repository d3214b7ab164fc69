// What bonjour-service cannot do alone. When one of these fails, the code in its place can go.
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { addHost, addLan } from '../support/namespaces.ts'
import { startAvahi } from './mdns/avahi.ts'
import { startPeer, watch } from './mdns/rig.ts'

t.jobs = 3
t.setTimeout(120_000)
const test = (name, body) => t.test(name, { timeout: 90_000 }, body)

/** Runs `script` with a `bonjour` that has a socket of its own on the interface with `address`. */
function bare(host, address, script) {
  const options = JSON.stringify({ interface: address, bind: '0.0.0.0' })
  const start = `const bonjour = new (require('bonjour-service').Bonjour)(${options}, () => {})`
  return watch(host, process.execPath, ['-e', `${start}\n${script}`])
}

test('a port 5353 that is taken ends the process, in spite of the error callback', async t => {
  const pi = await addHost(t)
  const hold = "require('dgram').createSocket('udp4').bind(5353, () => console.log('held'))"
  await watch(pi, process.execPath, ['-e', hold]).prints(/held/)
  t.ok(await bare(pi, '127.0.0.1', '').prints(/Unhandled 'error' event/))
})

test('it gives a network the address of another, for 8 hours, and Avahi keeps an old record', async t => {
  const [home, barn] = [await addLan(t), await addLan(t)]
  const [desk, pi] = [await addHost(t, home, '10.0.0.1/24'), await addHost(t, home, '10.0.0.2/24')]
  await pi.connect(barn, '10.0.1.2/24')
  const avahi = await startAvahi(desk, 'desk')
  const finder = bare(
    desk,
    '10.0.0.1',
    `bonjour.find({ type: 'hercules' }, it => console.log('up', it.ttl, ...it.addresses))
       .on('txt-update', it => console.log('rev', it.txt.rev))`,
  )
  const publish = rev =>
    bare(
      pi,
      '10.0.0.2',
      `bonjour.publish({ name: 'north', type: 'hercules', host: 'north.local', port: 1, txt: { rev: ${rev} }, probe: false })`,
    )
  const [first, browser] = [publish(1), avahi.browse()]
  t.match(await finder.prints(/^up/), /^up 28800 .*10\.0\.1\.2/)
  await browser.prints(/^=;.*"rev=1"/)

  first.child.kill('SIGKILL')
  publish(2)
  await finder.prints(/^rev 2/)
  // A cache keeps flushed records for a second or two.
  await sleep(3000)
  t.match(await avahi.cache(/rev=2/), /rev=1/)
})

test('its browser says nothing of a new address, and hears the services of other networks', async t => {
  const [home, barn] = [await addLan(t), await addLan(t)]
  const [desk, pi] = [await addHost(t, home, '10.0.0.1/24'), await addHost(t, home, '10.0.0.2/24')]
  await desk.connect(barn, '10.0.1.1/24')
  const finder = bare(
    desk,
    '10.0.0.1',
    `const browser = bonjour.find({ type: 'hercules' })
     for (const event of ['up', 'down', 'srv-update', 'txt-update'])
       browser.on(event, it => console.log(event, it.txt.id, ...it.addresses))`,
  )
  const [watcher] = await Promise.all([startPeer(desk), startPeer(pi, 'north')])
  await finder.prints(/north/)
  await pi.eth0.setAddresses('10.0.0.9/24')
  t.same(await watcher.sees(['north 10.0.0.9']), ['north 10.0.0.9'])

  await startPeer(await addHost(t, barn, '10.0.1.2/24'), 'barn')
  await finder.prints(/barn/)
  t.same(finder.lines, ['up north 10.0.0.2', 'up barn 10.0.1.2'])
})
