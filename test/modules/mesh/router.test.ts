import fc from 'fast-check'
import t from 'tap'
import { route } from '../../../src/modules/mesh/forwarding/router.ts'
import { TrackRecord } from '../../../src/modules/mesh/peers/track-record.ts'
import { meshSchema } from '../../../src/access/schema.ts'
import { openStorage } from '../../support/storage.ts'

const peer = (id, fields = {}) => ({
  id,
  match: 'devices',
  acts: false,
  trusted: true,
  consented: true,
  online: true,
  cloned: false,
  likeness: 'same',
  group: undefined,
  load: 0,
  cost: 0,
  successRate: 0.5,
  latencyMs: undefined,
  breakerOpen: false,
  ...fields,
})
const pump = (id, fields = {}) => peer(id, { acts: true, ...fields })
const guess = (id, match, fields = {}) => pump(id, { match, ...fields })

const CASES = [
  ['no peers', [], 'nobody'],
  ['no match', [peer('a', { match: undefined })], 'nobody'],
  ['a stranger', [peer('a', { trusted: false })], 'nobody'],
  ['no consent', [peer('a', { consented: false })], 'nobody'],
  ['a loop', [peer('a')], 'nobody', ['a']],
  ['the last hop', [peer('a')], 'forward a', ['x', 'y']],
  ['past the last hop', [peer('a')], 'nobody', ['x', 'y', 'z']],
  ['one pump', [pump('a'), peer('b', { match: undefined })], 'forward a'],
  ['two pumps', [pump('a'), pump('b')], 'ambiguous a b'],
  ['two pumps, one off', [pump('a'), pump('b', { online: false })], 'ambiguous a b'],
  ['two pumps, one failing', [pump('a'), pump('b', { breakerOpen: true })], 'ambiguous a b'],
  ['a pump and a skill of that name', [pump('a'), guess('b', 'trigger')], 'ambiguous a b'],
  ["a stranger's pump does not count", [pump('a'), pump('b', { trusted: false })], 'forward a'],
  ['one pump, driven by a group', [pump('a', { group: 'g' }), pump('b', { group: 'g' })], 'forward a b'],
  ['two groups', [pump('a', { group: 'g' }), pump('b', { group: 'h' })], 'ambiguous a b'],
  ['a question for the same manifest', [peer('a'), peer('b')], 'forward a b'],
  ['the same, one off', [peer('a', { online: false }), peer('b')], 'forward b'],
  ['the same, one failing', [peer('a', { breakerOpen: true }), peer('b')], 'forward b'],
  ['a question for different manifests', [peer('a'), peer('b', { likeness: 'other' })], 'ambiguous a b'],
  ['the only pump is off', [pump('a', { online: false }), guess('b', 'gateway')], 'unreachable a'],
  ['a command for a clone', [pump('a', { cloned: true })], 'unreachable a'],
  ['a question for a clone', [peer('a', { cloned: true })], 'forward a'],
  ['past success', [peer('a'), peer('b', { successRate: 0.9 })], 'forward b a'],
  ['latency', [peer('a', { latencyMs: 200 }), peer('b', { latencyMs: 5 })], 'forward b a'],
  ['load', [peer('a', { load: 3 }), peer('b')], 'forward b a'],
  ['cost', [guess('a', 'model', { cost: 1 }), guess('b', 'model', { cost: 0.5 })], 'forward b a'],
  [
    'the match before merit',
    [guess('a', 'model', { successRate: 1 }), guess('b', 'gateway'), guess('c', 'capability')],
    'forward c b a',
  ],
  ['a gateway that is off', [guess('a', 'gateway', { online: false })], 'nobody'],
  [
    'three guesses of a kind',
    [...['a', 'b', 'c', 'd'].map(id => guess(id, 'gateway')), guess('e', 'model')],
    'forward a b c e',
  ],
]

t.test('decisions', async t => {
  for (const [name, candidates, expected, via = []] of CASES) {
    const { outcome, peers } = route(candidates, via)
    t.equal([outcome, ...peers.map(({ id }) => id)].join(' '), expected, name)
  }
})

t.test('every candidate gets a reason, and a command never has two places to go', async t => {
  const rarely = fc.nat(5).map(n => n === 0)
  const candidate = fc.record({
    match: fc.constantFrom('devices', 'trigger', 'capability', 'gateway', 'model', undefined),
    acts: fc.boolean(),
    trusted: rarely.map(it => !it),
    consented: rarely.map(it => !it),
    online: rarely.map(it => !it),
    cloned: rarely,
    breakerOpen: rarely,
    likeness: fc.constantFrom('x', 'y'),
    group: fc.constantFrom(undefined, 'g'),
    load: fc.nat(3),
  })
  const idsOf = ({ peers }) => peers.map(({ id }) => id).join()
  const holds = fc.property(fc.array(candidate, { maxLength: 8 }), fields => {
    const candidates = fields.map((each, n) => peer(`p${n}`, each))
    const decision = route(candidates, ['p0'])
    if (decision.reasons.filter(({ why }) => why).length !== candidates.length) return false
    if (decision.outcome !== 'forward') return true
    const commanded = decision.peers.filter(it => it.acts && ['devices', 'trigger'].includes(it.match))
    return (
      decision.peers.every(it => it.trusted && it.consented && it.online && it.id !== 'p0') &&
      (commanded.length < 2 || commanded.every(({ group }) => group === 'g')) &&
      idsOf(route(candidates.toReversed(), ['p0'])) === idsOf(decision)
    )
  })
  t.doesNotThrow(() => fc.assert(holds, { seed: 4, numRuns: 1000 }))
})

t.test(
  'the breaker opens after three silences, lets one through after 10 s, and closes on an answer',
  async t => {
    const storage = await openStorage([meshSchema])
    t.teardown(() => storage.store.close())
    const record = new TrackRecord(storage)
    const states = []
    const note = () => states.push(record.formOf('north', 'read').breakerOpen)
    for (let turn = 0; turn < 3; turn++) {
      record.silent('north', 'read')
      note()
    }
    await storage.clock.advance('10s')
    note()
    record.silent('north', 'read')
    note()
    record.answered('north', 'read', true, 5)
    record.silent('north', 'read')
    note()
    t.same(states, [false, false, true, false, true, false])

    await storage.store.flush()
    const later = new TrackRecord(storage)
    t.ok(later.formOf('north', 'read').successRate < 0.3, 'the record outlives a restart')
    t.equal(later.formOf('north', 'switch').successRate, 0.5, 'and is kept for each intent')
  },
)
