import t from 'tap'
import * as v from 'valibot'
import {
  choice,
  duration,
  id,
  integer,
  list,
  must,
  optional,
  secret,
  section,
} from '../../../src/base/profile/fields.ts'
import { devices, load, problems, refusesEach } from './support.ts'

const step = v.union([
  section({ turnOn: id(), for: optional(duration(), '60s') }),
  section({ waitFor: duration() }),
])
const tree = v.lazy(() => section({ leafSize: optional(integer()), branches: optional(list(tree)) }))
const schema = optional(
  v.pipe(
    section({
      steps: optional(list(step)),
      target: optional(
        v.variant('type', [
          section({ type: v.literal('web-hook'), apiKey: secret() }),
          section({ type: choice(['log']), maxLines: optional(v.number()), flush: optional(v.boolean()) }),
        ]),
      ),
      either: optional(v.union([duration(), section({ atMost: duration() })])),
      tree: optional(tree),
      low: optional(integer(), 0),
      high: optional(integer(), 9),
    }),
    v.forward(
      must(({ low, high }) => low < high, 'TOO_LOW', 'Too low. Raise it.'),
      ['high'],
    ),
  ),
)
const sections = { extra: { schema } }

t.test('any schema gets tolerant keys, lists of one, defaults and masks', async t => {
  const { profile, resolved } = await load(
    `extra:
      Steps: [{ turn_on: Pump }, { WAIT-FOR: 90 s }]
      target: { Type: WebHook, api_key: abc }
      either: { at_most: 1h }
      tree: { Branches: { branches: { leaf_size: 3 } } }`,
    { sections },
  )
  const rest = { tree: { branches: [{ branches: [{ leafSize: 3 }] }] }, low: 0, high: 9 }
  t.strictSame(profile.extra, {
    steps: [{ turnOn: 'pump', for: 60_000 }, { waitFor: 90_000 }],
    target: { type: 'web-hook', apiKey: 'abc' },
    either: { atMost: 3_600_000 },
    ...rest,
  })
  t.strictSame(resolved.extra, {
    steps: [{ turnOn: 'pump', for: '1m' }, { waitFor: '1m 30s' }],
    target: { type: 'web-hook', apiKey: '***' },
    either: { atMost: '1h' },
    ...rest,
  })
  const plain = await load('extra: { target: { type: log, maxLines: 5, flush: yes } }', { sections })
  t.strictSame(plain.profile.extra.target, { type: 'log', maxLines: 5, flush: true })
})

t.test('of several shapes, the closest one says what is wrong', async t => {
  await refusesEach(
    t,
    [
      ['extra: { steps: { waitFor: 5 } }', 'BAD_DURATION', /no unit/],
      ['extra: { steps: { waitFr: 5s } }', 'UNKNOWN_KEY', /"waitFor"/],
      ['extra: { either: soon }', 'BAD_DURATION', /not a duration/],
      ['extra: { target: { type: lag } }', 'BAD_CHOICE', /Did you mean "log"/],
      ['extra: { target: { apiKey: a } }', 'MISSING_KEY', /web-hook, log/],
      ['extra: { target: { type: log, maxLines: many } }', 'BAD_VALUE', /Expected number/],
    ],
    { sections },
  )
  t.strictSame(await problems('extra:\n  low: 5\n  high: 2', { sections }), ['p.yaml:3 extra.high TOO_LOW'])
})

t.test('rules are checked against devices that have problems of their own', async t => {
  const text = `${devices(
    'air: { driver: bme280, address: 0x10 }',
    'soil: { driver: ads111 }',
    'pump: { driver: relay, gpio: 99, maxOn: 1m }',
    'lamp: { driver: rely }',
  )}rules:
  fine: { when: air.humidity > 3 and soil < 30, then: [{ turnOn: pump, for: 5s }, { turnOff: lamp }] }
  wrong: { when: air.wind > 3, hold: pump }
  both: { when: air.humidity > 3, for: 5, hold: pmup }`
  t.strictSame(await problems(text), [
    'p.yaml:2 devices.air.address BAD_VALUE',
    'p.yaml:3 devices.soil.driver UNKNOWN_DRIVER',
    'p.yaml:4 devices.pump.gpio BAD_PIN',
    'p.yaml:5 devices.lamp.driver UNKNOWN_DRIVER',
    'p.yaml:8 rules.wrong.when UNKNOWN_CHANNEL',
    'p.yaml:9 rules.both.for BAD_DURATION',
    'p.yaml:9 rules.both.hold[0] UNKNOWN_OUTPUT',
  ])
})

t.test('a bad list item does not hide the next one', async t => {
  t.strictSame(await problems('llm:\n  - provider: olama\n  - { provider: openai, model: m }'), [
    'p.yaml:2 llm[0].provider BAD_CHOICE',
    'p.yaml:3 llm[1].url MISSING_KEY',
  ])
})
