import t from 'tap'
import { ruleWarnings } from '../../../src/control/rules/warnings.ts'
import { runCli } from '../../support/process.ts'
import { fileWith } from '../../commands/simulate/support.ts'
import { gardenProfile } from './garden.ts'
import { load } from './support.ts'

const START = 'start: { at: "06:00", then: [{ turnOn: pump }] }'

t.test('check warns of a pump that a rule turns on for ever', async t => {
  const { status, stdout } = await runCli([
    'check',
    fileWith(gardenProfile({ rules: START }), 'profile.yaml'),
  ])
  t.equal(status, 0)
  t.match(stdout, 'Warning: Rule start turns on pump with no time, and nothing stops it.')
})

for (const [what, profile, count] of [
  [
    'a pump that another rule stops',
    { rules: `${START}\nend: { at: "07:00", then: [{ turnOff: pump }] }` },
    0,
  ],
  ['a pump with maxOn', { rules: START, pump: 'maxOn: 1h' }, 0],
  ['a pump that may run for ever', { rules: START, pump: 'maxOn: forever' }, 0],
  [
    'a step that is longer than maxOn',
    { rules: START.replace('pump', 'pump, for: 10m'), pump: 'maxOn: 5m' },
    1,
  ],
  ['a fan', { rules: START.replace('pump', 'fan') }, 0],
  [
    'a stop rule that reads only what it stops',
    { rules: 'both: { when: pump and fan, then: [{ turnOff: pump }, { turnOff: fan }] }' },
    1,
  ],
  [
    'a stop rule that reads another output',
    { rules: 'one: { when: pump and fan, then: [{ turnOff: pump }] }' },
    0,
  ],
] as const) {
  t.test(`${what} gets ${count} warnings`, async t => {
    const loaded = (await load(gardenProfile(profile))).profile
    t.equal(ruleWarnings(loaded.rules, loaded).length, count)
  })
}
