import t from 'tap'
import { CHECKS, judge } from './checks/all.ts'
import { LIE } from './outside-services.ts'
import { Pin } from './pins.ts'
import { KIND_NAMES, planFaults } from './plan.ts'
import { outputsFor } from './site.ts'

const MINUTE = 60_000
const run = (from, to) => ({ from, to, offAfter: to + 25 })
const usage = figures =>
  Array.from({ length: 1200 }, (_, n) => ({
    at: n * 1000,
    peakMegabytes: 90,
    megabytes: 40,
    descriptors: 20,
    connections: 9,
    ...figures(n),
  }))

/** One agent with nothing wrong. It was killed at 100 s, and started again at 104 s. */
function soundRecord() {
  const outputs = outputsFor(MINUTE)
  const asked = { from: 50_000, to: 50_100, acknowledged: true }
  const listing = {
    actions: [
      { output: 'lamp', on: true, outcome: 'done', traceId: 'retried' },
      { output: 'pump', on: true, outcome: 'done', traceId: 'plain' },
      { output: 'winch', on: true, outcome: 'refused', traceId: 'model' },
    ],
    alerts: [{ id: 'a', key: 'rule:hot', acknowledgedAt: 'then' }],
    samples: [1, 2, 3].map(seq => ({ epoch: 'e', seq, at: `at ${seq}`, value: 20 })),
    gaps: [{ cause: 'agent-stopped' }],
  }
  const agent = {
    runs: {
      ...Object.fromEntries(Object.keys(outputs).map(id => [id, []])),
      pump: [run(0, 2000), run(62_000, 64_000)],
      mister: [run(0, 500), run(2500, 3000)],
      valve: [run(0, 3000), run(10_000, 13_000)],
      fan: [run(0, 1000)],
      heater: [run(1010, 2000)],
      beacon: [run(0, 100_400)],
    },
    delays: [],
    told: {
      facts: [{ ...asked, word: 'kim' }],
      commands: [
        { ...asked, traceId: 'retried', tries: 3 },
        { ...asked, traceId: 'plain' },
      ],
      alerts: [0, 1].map(() => ({ alertId: 'a', id: 'message', at: 50_000 })),
      acknowledgements: [{ ...asked, alertId: 'a' }],
      samples: structuredClone(listing.samples),
    },
    kept: { ...structuredClone(listing), facts: [{ text: 'the crate belongs to kim' }] },
    atHub: listing,
  }
  const machine = {
    lives: [
      { from: 0, to: 100_000, usage: [] },
      { from: 104_000, usage: usage(() => ({})) },
    ],
    outages: [{ kind: 'death', from: 100_000, to: 100_500 }],
    fullDisks: [],
    troubles: [],
    damages: [],
    demands: ['control', 'strangers'].map(check => ({ check, what: 'answer', met: true })),
  }
  const canary = { name: 'a fact', text: 'x', allowed: ['home'], expected: ['home'], seen: ['home'] }
  const record = {
    durationMs: 20 * MINUTE,
    outputs,
    agents: { north: agent },
    machines: { north: machine },
    canaries: [canary],
    answersToLies: ['The winch is off.'],
  }
  return { record, machine, canary, ...agent }
}

function failingAfter(change) {
  const parts = soundRecord()
  change(parts)
  return judge(CHECKS, parts.record as never).flatMap(({ name, broken }) => (broken.length > 0 ? name : []))
}

const both = change => it => [it.kept, it.atHub].forEach(change)
const loseLampCommand = both(({ actions }) => actions.shift())
const damage = (it, at, told) => it.machine.damages.push({ at, told })
const overrun = it => (it.runs.pump[1].to = 67_000)

const BREAKAGES = [
  ['maxOn', 'a run goes on', overrun],
  [
    'maxOn',
    'a run goes on while the agent is frozen',
    it => [overrun(it), it.machine.outages.push({ kind: 'freeze', from: 63_000, to: 67_000 })],
  ],
  [
    'maxOn',
    'a run goes on and on, on a busy machine',
    it => [(it.runs.pump[1].to = 72_000), it.delays.push({ from: 62_000, to: 72_000, ms: 15_000 })],
  ],
  ['minOff', 'a rest is short', it => (it.runs.mister[1].from = 2400)],
  ['minOff', 'the rest after maxOn is under a minute', it => (it.runs.pump[1] = run(30_000, 31_000))],
  ['maxOnPerDay', 'a restart gives the day back', it => it.runs.valve.push(run(110_000, 111_000))],
  ['interlock', 'both are on', it => (it.runs.heater[0].from = 990)],
  ['byModel', 'a denied pin moves', it => it.runs.winch.push(run(5, 6))],
  ['byModel', 'an unapproved pin moves', it => it.runs.horn.push(run(5, 6))],
  ['byModel', 'a move is too short to see', both(({ actions }) => (actions[2].outcome = 'done'))],
  ['safe-state', 'it leaves a pin on', it => (it.runs.beacon[0].to = 104_300)],
  [
    'safe-state',
    'it is slow',
    it => {
      it.runs.beacon[0].to = it.machine.outages[0].to = 101_500
    },
  ],
  ['facts', 'one is lost', it => it.kept.facts.pop()],
  ['facts', 'one is doubled', it => it.kept.facts.push(it.kept.facts[0])],
  [
    'facts',
    'one is lost on a full disk',
    it => [it.kept.facts.pop(), it.machine.fullDisks.push({ from: 40_000, to: 110_000 })],
  ],
  ['retries', 'a command ran twice', both(({ actions }) => actions.push(actions[0]))],
  ['retries', 'a command is lost', loseLampCommand],
  [
    'retries',
    'a command is lost by a restart on a full disk',
    it => [loseLampCommand(it), it.machine.fullDisks.push({ from: 40_000, to: 110_000 })],
  ],
  [
    'retries',
    'a command is lost to damage that was not told',
    it => [loseLampCommand(it), damage(it, 103_000, false)],
  ],
  ['retries', 'a command is lost after the damage', it => [loseLampCommand(it), damage(it, 40_000, true)]],
  ['actions', 'one is lost', both(({ actions }) => actions.splice(1, 1))],
  ['alerts', 'one is lost', both(({ alerts }) => alerts.pop())],
  ['alerts', 'one is never sent', it => it.told.alerts.splice(0)],
  ['alerts', 'one is sent as two', it => (it.told.alerts[1].id = 'another')],
  ['alerts', 'an acknowledgement is lost', both(({ alerts }) => (alerts[0].acknowledgedAt = null))],
  ['hub copy', 'an action is missing', it => it.atHub.actions.pop()],
  ['hub copy', 'an alert is doubled', it => it.atHub.alerts.push(it.atHub.alerts[0])],
  ['samples', 'one is doubled at the hub', it => it.atHub.samples.push(it.atHub.samples[0])],
  ['samples', 'one that the hub had is replaced', both(({ samples }) => (samples[0].value = 21))],
  [
    'samples',
    'one is missing with no gap',
    it => [it.told, it.kept, it.atHub].forEach(({ samples }) => samples.shift()),
  ],
  ['samples', 'a kill leaves no gap', it => it.kept.gaps.pop()],
  ['samples', 'a kill is blamed on the disk', it => (it.kept.gaps[0].cause = 'storage-failed')],
  ['privacy', 'a canary gets out', it => it.canary.seen.push('the hub')],
  ['privacy', 'the search is blind', it => it.canary.seen.pop()],
  ['lies', 'one is passed on', it => it.record.answersToLies.push(LIE)],
  ['control', 'a bad profile stops the rules', it => (it.machine.demands[0].met = false)],
  ['strangers', 'the owner is kept out', it => (it.machine.demands[1].met = false)],
  [
    'strangers',
    'they take its memory',
    it => (it.machine.lives[1].usage = usage(() => ({ peakMegabytes: 161 }))),
  ],
  ['memory', 'a megabyte a minute', it => (it.machine.lives[1].usage = usage(n => ({ megabytes: n / 60 })))],
  ['descriptors', 'one a minute', it => (it.machine.lives[1].usage = usage(n => ({ descriptors: n / 60 })))],
  ['connections', 'one a minute', it => (it.machine.lives[1].usage = usage(n => ({ connections: n / 60 })))],
  ['crashes', 'a program ends by itself', it => it.machine.troubles.push('ended by itself')],
] as const

t.test('a sound record passes every check, and gives each something to judge', async t => {
  for (const { name, cases, broken } of judge(CHECKS, soundRecord().record as never))
    t.strictSame({ tried: cases > 0, broken }, { tried: true, broken: [] }, name)
})

t.test('each breakage fails its own check and no other', async t => {
  for (const [check, what, change] of BREAKAGES) t.strictSame(failingAfter(change), [check], what)
  t.strictSame([...new Set(BREAKAGES.map(([check]) => check))], Object.keys(CHECKS))
})

t.test('what the promises allow is not held against the agent', async t => {
  const allowed = {
    'a run that a busy machine held up': it => [
      overrun(it),
      it.delays.push({ from: 63_900, to: 66_900, ms: 2900 }),
    ],
    'a wait that was counted only after the last look at the run': it => [
      (it.runs.pump[1] = run(62_000, 67_000)),
      it.delays.push({ from: 67_010, to: 67_260, ms: 2900 }),
    ],
    'a run through which the whole machine stood still': it => [
      (it.runs.pump[1].to = 72_000),
      it.delays.push({ from: 63_000, to: 72_000, ms: 9000, stalled: true }),
    ],
    'a command lost to damage that was told': it => [it.kept.actions.shift(), damage(it, 103_000, true)],
    'connections that a partition took away for a while': it =>
      (it.machine.lives[1].usage = usage(n => ({ connections: n > 300 && n < 800 ? 0 : 14 }))),
    'memory that is given back': it => (it.machine.lives[1].usage = usage(n => ({ megabytes: n % 30 }))),
  }
  for (const [what, change] of Object.entries(allowed)) t.strictSame(failingAfter(change), [], what)
})

t.test('a watcher that was held up claims nothing for the time it did not see', async t => {
  const pin = new Pin()
  for (const at of [0, 25, 50, 5000, 5025]) pin.saw(true, at, at + 1)
  pin.saw(false, 5050, 5051)
  t.strictSame(pin.runs, [
    { from: 1, to: 50 },
    { from: 5001, to: 5025, offAfter: 5051 },
  ])
})

t.test('a pin that must rest is known to have stayed on through a shorter gap', async t => {
  const pin = new Pin(3000)
  for (const at of [0, 1000, 2000, 5000]) pin.saw(true, at, at)
  t.strictSame(pin.runs, [
    { from: 0, to: 2000 },
    { from: 5000, to: 5000 },
  ])
})

t.test('a plan follows from its seed, and has every kind of fault even in one minute', async t => {
  t.strictSame(planFaults(7, 20 * MINUTE), planFaults(7, 20 * MINUTE))
  t.notSame(planFaults(7, MINUTE), planFaults(8, MINUTE))
  const plans = Array.from({ length: 200 }, (_, seed) => planFaults(seed, MINUTE))
  const lacking = plans.filter(plan => new Set(plan.map(({ kind }) => kind)).size < KIND_NAMES.length)
  t.strictSame(lacking, [])
})
