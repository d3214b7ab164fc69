import { isIPv4 } from 'node:net'
import { decode, encode } from 'dns-packet'
import fc from 'fast-check'
import t from 'tap'
import { linksFor } from '../../../src/modules/mesh/mdns/links.ts'
import { Mdns, type SightingEvent } from '../../../src/modules/mesh/mdns/mdns.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'

const NORTH = { id: 'north', role: 'agent', port: 8421, path: '/agent.manifest.json', rev: '1' }
const SERVICE = '_hercules._tcp.local'
const ROLL_CALL = { type: 'query', questions: [{ name: SERVICE, type: 'PTR' }] }

function interfacesOf(cards) {
  const entry = (cidr, internal) => ({ address: cidr.split('/')[0], cidr, internal })
  const all = Object.entries({ lo: ['127.0.0.1/8', '::1/128'], ...cards })
  return Object.fromEntries(all.map(([name, cidrs]) => [name, cidrs.map(cidr => entry(cidr, name === 'lo'))]))
}

/** Machines in memory. As on Linux, every socket hears every packet, and must work out which are its own. */
function world() {
  const clock = new SimulatedClock()
  const sockets = new Set()
  const sent = []
  const deliver = (bytes, sender, from?) => {
    for (const { machine, receive } of sockets) {
      if (sender.address === '127.0.0.1' ? machine === from : !machine.deaf(bytes)) receive(bytes, sender)
    }
  }

  function machine(cards = {}) {
    const self = { cards, deaf: () => false, openError: undefined, sendError: undefined, start }
    const network = {
      interfaces: () => interfacesOf(self.cards),
      async open(link, receive) {
        if (self.openError) throw self.openError
        const socket = { machine: self, receive }
        const address = isIPv4(link.via) ? link.via : `fe80::1%${link.name}`
        sockets.add(socket)
        return {
          close: async () => void sockets.delete(socket),
          async send(bytes) {
            if (self.sendError) throw self.sendError
            sent.push({ packet: decode(bytes), address, at: clock.monotonic() })
            queueMicrotask(() => deliver(bytes, { address, port: 5353 }, self))
          },
        }
      },
    }
    function start(advertisement?, host = '::') {
      const events: SightingEvent[] = []
      const logged: string[] = []
      const write = message => void logged.push(message)
      const mdns = new Mdns({ host, clock, network, log: { info: write, warn: write, error: write } })
      const cancel = mdns.browse(event => events.push(event))
      if (advertisement) mdns.advertise(advertisement)
      const story = () =>
        events.map(({ type, sighting }) => [type, sighting.id, ...sighting.addresses].join(' '))
      return { mdns, cancel, events, logged, story }
    }
    return self
  }

  const onLan = n => machine({ eth0: [`10.0.0.${n}/24`] })
  const inject = (packet, address = '10.0.0.66', port = 5353) => deliver(encode(packet), { address, port })
  return { clock, sockets, sent, machine, onLan, inject }
}

/** A browser at 10.0.0.1 that has seen north at 10.0.0.2, after the first announcements have died down. */
async function settled() {
  const lan = world()
  const [desk, pi] = [lan.onLan(1), lan.onLan(2)]
  const [watcher, north] = [desk.start(), pi.start(NORTH)]
  await lan.clock.advance('5s')
  lan.sent.length = 0
  return { ...lan, desk, pi, watcher, north }
}

function response(instance, changes = {}, addresses = ['10.0.0.66']) {
  const { port, ...txt } = { ...NORTH, id: instance, ...changes }
  const [name, target] = [`${instance}.${SERVICE}`, `${instance}.local`]
  const records = [
    { name: SERVICE, type: 'PTR', data: name },
    { name, type: 'SRV', data: { port, target } },
    { name, type: 'TXT', data: Object.entries(txt).map(entry => entry.join('=')) },
    ...addresses.map(data => ({ name: target, type: isIPv4(data) ? 'A' : 'AAAA', data })),
  ]
  return { type: 'response', answers: records.map(record => ({ ...record, ttl: 120 })) }
}

t.test('the host decides which interfaces speak and which addresses they give', async t => {
  const cards = {
    eth0: ['10.0.0.2/24', 'fd00::2/64', 'fe80::2/64'],
    wlan0: ['10.0.1.2/24'],
    veth: ['fe80::3/64'],
  }
  const plan = (host, of = cards) =>
    linksFor(host, interfacesOf(of)).map(link => `${link.via}: ${link.addresses.join(' ')}`)
  const [loopback, wifi] = ['127.0.0.1: 127.0.0.1', '10.0.1.2: 10.0.1.2']
  t.strictSame(plan('::'), [loopback, '10.0.0.2: 10.0.0.2 fd00::2', '::%eth0: 10.0.0.2 fd00::2', wifi])
  t.strictSame(plan('0.0.0.0'), [loopback, '10.0.0.2: 10.0.0.2', '::%eth0: ', wifi])
  t.strictSame(plan('0.0.0.0', {}), [loopback])
  t.strictSame(plan('127.0.0.1'), [loopback])
  t.strictSame(plan('localhost'), [loopback])
  t.strictSame(plan('::1'), ['127.0.0.1: ::1'])
  t.strictSame(plan('10.0.1.2'), [wifi])
  t.strictSame(plan('FD00:0::2'), ['::%eth0: fd00::2'])
  t.strictSame(plan('10.9.9.9'), [])
  t.strictSame(
    plan('::', { eth0: ['10.0.0.2/24'], wlan0: ['10.0.0.3/24'] }),
    [loopback, '10.0.0.2: 10.0.0.2 10.0.0.3', '10.0.0.3: 10.0.0.2 10.0.0.3'],
    'cable and Wi-Fi on one network agree',
  )
})

t.test(
  'a newcomer is seen at once, learns of the others within half a second, and never sees itself',
  async t => {
    const { clock, onLan, watcher } = await settled()
    const hub = onLan(3).start({ ...NORTH, id: 'теплица', role: 'hub', port: 8420 })
    await clock.advance(0)
    t.match(watcher.events[1].sighting, {
      ...NORTH,
      id: 'теплица',
      role: 'hub',
      port: 8420,
      addresses: ['10.0.0.3'],
    })
    await clock.advance(500)
    t.strictSame(hub.story(), ['seen north 10.0.0.2'])
  },
)

t.test('only a change is reported: rev, port, address, id, goodbye', async t => {
  const { clock, pi, north, watcher } = await settled()
  for (const change of [{}, { rev: '2' }, { rev: '2', port: 9000 }]) {
    north.mdns.advertise({ ...NORTH, ...change })
    await clock.advance('1m')
  }
  t.strictSame(
    watcher.events.map(({ sighting }) => `${sighting.rev} ${sighting.port}`),
    ['1 8421', '2 8421', '2 9000'],
  )
  pi.cards = { eth0: ['10.0.0.9/24'] }
  await clock.advance('2s')
  north.mdns.advertise({ ...NORTH, id: 'south' })
  await north.mdns.close()
  t.strictSame(watcher.story().slice(3), [
    'seen north 10.0.0.9',
    'gone north 10.0.0.9',
    'seen south 10.0.0.9',
    'gone south 10.0.0.9',
  ])
})

t.test(
  'a silent peer is gone when its record ends, whatever the wall clock does, and returns with its cable',
  async t => {
    const { clock, pi, watcher } = await settled()
    const { cards } = pi
    pi.cards = {}
    clock.setWall('1970-01-01')
    await clock.advance('2m')
    t.strictSame(watcher.story(), ['seen north 10.0.0.2', 'gone north 10.0.0.2'])
    pi.cards = cards
    await clock.advance('2s')
    t.equal(watcher.story()[2], 'seen north 10.0.0.2')
  },
)

t.test('a peer whose answers are lost three times running stays listed', async t => {
  const { clock, desk, watcher } = await settled()
  let answers = 0
  desk.deaf = bytes => decode(bytes).type === 'response' && ++answers % 4 !== 0
  await clock.advance('10m')
  t.strictSame(watcher.story(), ['seen north 10.0.0.2'])
})

t.test('a peer on two networks is one sighting, and loses only the address that fell silent', async t => {
  const { clock, machine } = world()
  const watcher = machine({ eth0: ['fd00::1/64'], wlan0: ['10.0.1.1/24'] }).start()
  const pi = machine({ eth0: ['fd00::2/64'], wlan0: ['10.0.1.2/24'] })
  pi.start(NORTH)
  await clock.advance('5s')
  pi.cards = { eth0: pi.cards.eth0 }
  await clock.advance('2m')
  t.strictSame(watcher.story(), ['seen north fd00::2', 'seen north 10.0.1.2 fd00::2', 'seen north fd00::2'])
})

t.test('a clone is a second sighting with a name of its own, and its goodbye leaves the first', async t => {
  const { clock, onLan, watcher, north } = await settled()
  const clone = onLan(3).start(NORTH)
  await clock.advance('5s')
  await clone.mdns.close()
  await clock.advance('2m')
  t.strictSame(watcher.story(), ['seen north 10.0.0.2', 'seen north 10.0.0.3', 'gone north 10.0.0.3'])
  t.not(watcher.events[0].sighting.instance, watcher.events[1].sighting.instance)
  t.strictSame(north.story(), ['seen north 10.0.0.3', 'gone north 10.0.0.3'])
})

t.test('an agent that crashed and came back is not taken for a clone', async t => {
  const { clock, inject, watcher } = await settled()
  inject(response('shed-before', { id: 'shed' }))
  inject(response('shed-after', { id: 'shed' }))
  await clock.advance(0)
  const told = watcher.events.slice(1).map(({ type, sighting }) => `${type} ${sighting.instance}`)
  t.strictSame(told, ['seen shed-before', 'gone shed-before', 'seen shed-after'])
})

t.test('on loopback an agent neither hears nor answers the LAN, and its own machine finds it', async t => {
  const { clock, sent, onLan, watcher } = await settled()
  const laptop = onLan(3)
  const shy = laptop.start({ ...NORTH, id: 'shy' }, '127.0.0.1')
  await clock.advance('1m')
  t.notOk(sent.some(({ address }) => address === '10.0.0.3'))
  const local = laptop.start(undefined, '0.0.0.0')
  await clock.advance('1s')
  t.strictSame(local.story().sort(), ['seen north 10.0.0.2', 'seen shy 127.0.0.1'])
  t.strictSame(shy.story(), [])
  t.strictSame(watcher.story(), ['seen north 10.0.0.2'])
})

t.test('roll calls come at intervals that double up to an hour', async t => {
  const { clock, sent, onLan } = world()
  const since = clock.monotonic()
  onLan(1).start(undefined, '10.0.0.1')
  await clock.advance('4h')
  const calls = sent.filter(
    ({ address, packet }) => address === '10.0.0.1' && packet.questions[0].type === 'PTR',
  )
  t.strictSame(
    calls.map(({ at }, index) => (at - (calls[index - 1]?.at ?? since)) / 1000),
    [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 3600, 3600],
  )
})

t.test('25 idle agents share their questions, and stay listed', async t => {
  const { clock, sent, onLan } = world()
  const agents = []
  for (let n = 1; n <= 25; n++) {
    agents.push(onLan(n).start({ ...NORTH, id: `agent-${n}` }))
    await clock.advance(130)
  }
  await clock.advance('20m')
  sent.length = 0
  await clock.advance('10m')
  t.ok(agents.every(agent => agent.events.length === 24))
  const onTheWire = sent.filter(({ address }) => address !== '127.0.0.1').length / 10
  t.ok(onTheWire < 40, `${onTheWire} packets a minute`)
})

t.test('a machine that got no address from DHCP finds the others, and is found', async t => {
  const { clock, machine, onLan } = world()
  const lost = machine({ eth0: ['169.254.7.7/16'] }).start({ ...NORTH, id: 'lost' })
  await clock.advance('10m')
  const north = onLan(2).start(NORTH)
  await clock.advance('1s')
  t.strictSame([north.story(), lost.story()], [['seen lost 169.254.7.7'], ['seen north 10.0.0.2']])
})

t.test('a peer is found again soon after a split network heals', async t => {
  const { clock, desk, watcher } = await settled()
  await clock.advance('3h')
  desk.deaf = () => true
  await clock.advance('5m')
  desk.deaf = () => false
  await clock.advance('5m')
  t.strictSame(watcher.story(), ['seen north 10.0.0.2', 'gone north 10.0.0.2', 'seen north 10.0.0.2'])
})

t.test('questions are answered sparingly', async t => {
  const { clock, sent, inject } = await settled()
  const answered = () => sent.splice(0).filter(({ packet }) => packet.type === 'response')
  for (let n = 0; n < 100; n++) {
    inject(ROLL_CALL)
    await clock.advance(10)
  }
  t.equal(answered().length, 4, 'a flood gets four answers a second')

  await clock.advance('3s')
  sent.length = 0

  inject({ type: 'query', questions: [{ name: '_printer._tcp.local', type: 'PTR' }] })
  inject(ROLL_CALL, '192.0.2.1', 4000)
  await clock.advance('1s')
  t.strictSame(answered(), [], 'not about something else, or to a port that hears no multicast')

  inject({ type: 'query', questions: Array(4).fill(ROLL_CALL.questions[0]) })
  await clock.advance('1s')
  t.equal(answered().length, 1, 'a question that one packet repeats is answered once')
})

t.test('invented names evict nobody, and one sender cannot fill the table', async t => {
  const { clock, inject, onLan, watcher } = await settled()
  for (let n = 0; n < 200; n++) inject(response(`invented-${n}`))
  onLan(3).start({ ...NORTH, id: 'south' })
  await clock.advance(0)
  t.equal(watcher.events.length, 1 + 64 + 1)
  for (let n = 0; n < 1000; n++) inject(response(`forged-${n}`), `10.0.0.${100 + (n % 100)}`)
  t.equal(watcher.events.length, 512)
  t.match(watcher.logged, { length: 1, 0: /too many agents/ })
  await clock.advance('122s')
  const gone = watcher.events.filter(({ type }) => type === 'gone').map(({ sighting }) => sighting.id)
  t.equal(gone.length, 510)
  t.notOk(gone.includes('north') || gone.includes('south'))
})

t.test('a goodbye and a new address are still heard after a flood of invented names', async t => {
  const { clock, inject, pi, north, watcher } = await settled()
  for (let n = 0; n < 2000; n++) inject(response(`invented-${n}`))
  await clock.advance('1s')
  pi.cards = { eth0: ['10.0.0.9/24'] }
  await clock.advance('2s')
  await north.mdns.close()
  t.strictSame(watcher.story().slice(1 + 64), ['seen north 10.0.0.9', 'gone north 10.0.0.9'])
})

t.test('a flood gets a quarter of the time, and packets are read again after it', async t => {
  const { clock, inject, onLan } = world()
  const watcher = onLan(1).start()
  await clock.advance(0)
  const monotonic = clock.monotonic.bind(clock)
  let spent = 0
  clock.monotonic = () => monotonic() + spent
  watcher.mdns.browse(() => (spent += 100))
  for (let n = 0; n < 50; n++) inject(response(`invented-${n}`))
  t.equal(spent, 500)
  await clock.advance('2s')
  inject(response('later'))
  t.equal(watcher.story()[5], 'seen later 10.0.0.66')
})

t.test('a claim that is malformed, or points outside the network, is ignored', async t => {
  const { inject, watcher } = await settled()
  const paths = ['', 'x', '//other.test/', '/a b', '/a?b', '/\\other.test', `/${'a'.repeat(200)}`]
  const ids = ['', 'a b', 'a\u001b[2J', '<b>', 'a'.repeat(65)]
  const faults = [
    ...paths.map(path => ({ path })),
    ...ids.map(id => ({ id })),
    { role: 'owner' },
    { rev: '' },
    { port: 0 },
  ]
  for (const fault of faults) {
    inject(response(`bad-${faults.indexOf(fault)}`, fault))
    t.throws(() => watcher.mdns.advertise({ ...NORTH, ...fault }), { code: 'BAD_ADVERTISEMENT' })
  }
  t.throws(() => watcher.mdns.advertise({ ...NORTH, port: 65_536 }), { code: 'BAD_ADVERTISEMENT' })
  inject(response('crowded', {}, Array(62).fill('10.0.0.66')))
  inject({ type: 'response', answers: [1, 2, 3, 4, 5].flatMap(n => response(`many-${n}`).answers) })
  inject(response('elsewhere', {}, ['127.0.0.1', '::1', '::ffff:7f00:1', '0.0.0.0', '192.0.2.1', 'fe80::1']))
  inject(response('far', {}, ['192.0.2.2']), '192.0.2.1')
  inject(response('nowhere', {}, ['0.0.0.0']), '0.0.0.0')
  inject(response('wrong-port'), '10.0.0.66', 4000)
  inject(response('mixed', {}, ['127.0.0.1', '10.0.0.66']))
  t.strictSame(watcher.story(), ['seen north 10.0.0.2', 'seen mixed 10.0.0.66'])
})

t.test('no mixture of records causes an error or disturbs a known peer', async t => {
  const { inject, watcher, north } = await settled()
  const record = fc
    .tuple(
      fc.constantFrom(...response('odd').answers),
      fc.option(fc.string(), { freq: 2 }),
      fc.constantFrom(0, 120),
    )
    .map(([record, name, ttl]) => ({ ...record, name: name ?? record.name, ttl }))
  const packet = fc.record({
    type: fc.constantFrom('query', 'response'),
    questions: fc.array(record),
    answers: fc.array(record),
  })
  for (const sample of fc.sample(packet, { seed: 1, numRuns: 1000 })) inject(sample)
  t.strictSame([...watcher.logged, ...north.logged], [])
  t.strictSame(
    watcher.story().filter(line => !line.includes(' odd ')),
    ['seen north 10.0.0.2'],
  )
})

for (const fault of ['openError', 'sendError']) {
  t.test(`a lasting ${fault} is logged once, and so is its end`, async t => {
    const { clock, onLan, watcher } = await settled()
    const pi = onLan(3)
    pi[fault] = new Error('ENETUNREACH')
    const south = pi.start({ ...NORTH, id: 'south' }, '10.0.0.3')
    await clock.advance('1m')
    pi[fault] = undefined
    await clock.advance('2s')
    t.strictSame(south.logged, [
      'mDNS does not work on eth0 and will keep trying: ENETUNREACH',
      'mDNS works again',
    ])
    t.equal(watcher.story()[1], 'seen south 10.0.0.3')
  })
}

t.test('an address that is not there yet is waited for', async t => {
  const { clock, machine, watcher } = await settled()
  const pi = machine()
  const south = pi.start({ ...NORTH, id: 'south' }, '10.0.0.3')
  await clock.advance('1m')
  pi.cards = { eth0: ['10.0.0.3/24'] }
  await clock.advance('2s')
  t.strictSame(south.logged, ['mDNS is waiting for an interface with the address 10.0.0.3'])
  t.equal(watcher.story()[1], 'seen south 10.0.0.3')
})

t.test('a cancelled browser hears no more, and a listener that throws harms no other', async t => {
  const { clock, watcher, north } = await settled()
  const ids = []
  watcher.cancel()
  watcher.mdns.browse(() => JSON.parse('{'))
  watcher.mdns.browse(event => ids.push(`${event.type} ${event.sighting.id}`))
  await clock.advance('1s')
  await north.mdns.close()
  t.strictSame(ids, ['seen north', 'gone north'])
  t.equal(watcher.events.length, 1)
})

t.test('closing leaves no socket and no timer, even while sockets are opening', async t => {
  const { clock, sockets, onLan } = world()
  const after = clock.after.bind(clock)
  let fired = 0
  clock.after = (ms, task) => after(ms, () => (fired++, task()))
  const [early, late] = [onLan(1).start(NORTH), onLan(2).start(NORTH)]
  await early.mdns.close()
  await clock.advance(10)
  await Promise.all([late.mdns.close(), late.mdns.close()])
  late.mdns.advertise(NORTH)
  late.mdns.browse(() => {})
  await clock.advance('1m')
  t.equal(sockets.size, 0)
  t.equal(fired, 0)
})
