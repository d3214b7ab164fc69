import { readFileSync } from 'node:fs'
import t from 'tap'
import { load } from './support.ts'

const DEVICES = `
devices:
  soil:   { driver: ads1115, input: 0, unit: "%", calibrate: [[2.8, 0], [1.2, 100]] }
  pump:   { driver: relay, gpio: 17, maxOn: 60s }
  fan:    { driver: relay, gpio: 22 }
  heater: { driver: relay, gpio: 23, interlock: [fan] }
  router: { driver: relay, gpio: 24, safe: on }
`
const loadRule = rule => load(`${DEVICES}rules:\n  it: ${rule}\n`)

t.test('every example in the manual loads', async t => {
  const manual = readFileSync(new URL('../../../docs/reference/rules.md', import.meta.url), 'utf8')
  const [first, ...others] = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(match => match[1])
  const devices = first.slice(0, first.indexOf('rules:'))
  t.ok(others.length > 0)
  for (const example of [first, ...others.map(rules => devices + rules)]) await t.resolves(load(example))
})

t.test('rules are optional', async t => {
  t.strictSame((await load(DEVICES)).profile.rules, {})
})

t.test('a rule is plain data, and what check prints loads to the same', async t => {
  const written = `{ AT: 6:30 pm, days: [Weekends, "пн, Wed-thu"], during: 18:00-20:00, Missed: 90 min, then: { turnon: PUMP, for: 5m } }`
  const { profile, resolved } = await loadRule(written)
  t.strictSame(
    JSON.parse(JSON.stringify(profile.rules.it)),
    JSON.parse(`{
    "at": ["18:30"], "days": ["mon", "wed", "thu", "sat", "sun"], "during": [{ "from": 1080, "to": 1200 }],
    "missed": "1h 30m", "then": [{ "turnOn": "pump", "for": 300000 }]
  }`),
  )
  t.strictSame((await loadRule(JSON.stringify(resolved.rules.it))).profile.rules, profile.rules)
})

t.test('a range of days can wrap round the week', async t => {
  t.strictSame((await loadRule('{ days: sat-mon, hold: fan }')).profile.rules.it.days, ['mon', 'sat', 'sun'])
})

t.test('mistakes are reported with their fix', async t => {
  const cases = {
    '{ when: sol < 3, hold: fan }': /:9:\d+: rules.it.when: .*Did you mean soil\? \[UNKNOWN_CHANNEL\]/,
    '{ when: soil < 3, until: soil, hold: fan }': /rules.it.until: .*WRONG_TYPE/,
    '{ when: soil < 3, then: [{ run: pump }] }': /Did you mean "turnOn"/,
    '{ when: soil < 3, hold: pumpp }': /Did you mean pump\? \[UNKNOWN_OUTPUT\]/,
    '{ when: soil < 3, then: [{ turnOn: soil }] }': /is a sensor/,
    '{ when: soil < 3, then: [{ alert: "At {sol}" }] }': /Did you mean soil/,
    '{ when: soil < 3 }': /does nothing/,
    '{ hold: fan }': /Nothing starts this rule/,
    '{ when: soil < 3, hold: [] }': /Write from 1 to 50 items/,
    '{ when: soil < 3, hold: router }': /Write holdOff/,
    '{ when: soil < 3, holdOff: fan }': /is off unless a rule turns it on/,
    '{ when: soil < 3, hold: [fan, heater] }': /interlocked/,
    '{ when: soil < 3, hold: fan, level: 40% }': /only on or off/,
    '{ when: soil < 3, hold: fan, level: 40 }': /a share such as 40%/,
    '{ when: soil < 3, hold: fan, repeat: 5m }': /repeat is for turnOn/,
    '{ when: soil < 3, hold: fan, missed: 5m }': /Only a schedule/,
    '{ when: soil < 3, then: [{ turnOn: fan }, { turnOff: fan }] }': /switches fan twice/,
    '{ when: soil < 3, then: [{ turnOn: fan, alert: Dry }] }': /exactly one of/,
    '{ when: soil < 3, then: [{ turnOff: fan, for: 5m }] }': /off in its safe state/,
    '{ when: soil < 3, then: [{ alert: Dry, for: 5m }] }': /alert has no "for". That is for turnOn, turnOff/,
    '{ when: soil < 3, then: [{ turnOn: fan, severity: info }] }':
      /turnOn has no "severity". That is for alert/,
    '{ when: soil < 3, then: [{ turnOff: router, level: 1 }] }': /turnOff has no "level"/,
    '{ when: soil < 3, then: [{ turnOn: fan, level: 0 }] }': /A level of 0 is off/,
    '{ when: soil < 3, then: [{ turnOn: fan, for: 99ms }] }': /100ms to 365d.*BAD_DURATION/,
    '{ during: 6:00-7:00, until: soil > 3, hold: fan }': /until ends what when started/,
    '{ at: 6:30, hold: fan }': /A schedule is a moment/,
    '{ at: 6:30, for: 5m, then: [{ turnOn: fan }] }': /put for beside turnOn/,
    '{ at: 6:30, cron: "@daily", then: [{ turnOn: fan }] }': /one schedule/,
    '{ at: 6:30, during: 7:00-8:00, then: [{ turnOn: fan }] }': /never run/,
    '{ cron: 0 6 * * mon, days: tue, then: [{ turnOn: fan }] }': /never run/,
    '{ at: 6:30, onFailure: keep, then: [{ turnOn: fan }] }': /no input that could fail/,
    '{ at: 6:30, missed: run, then: [{ turnOn: fan }] }': /Write skip, or how late/,
    '{ at: 6:30, days: someday, then: [{ turnOn: fan }] }': /is not a day/,
    '{ cron: 30 6, then: [{ turnOn: fan }] }': /five fields/,
  }
  for (const [rule, message] of Object.entries(cases)) await t.rejects(loadRule(rule), { message }, rule)
})
