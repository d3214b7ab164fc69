import { startRig } from '../../support/rig.ts'

export function profileWith(rules, timezone = 'UTC') {
  return `
agent: { timezone: ${timezone} }
devices:
  soil:   { driver: ads1115, input: 0, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], every: 1m }
  temp:   { driver: ds18b20, every: 1m }
  door:   { driver: gpio-input, gpio: 27, every: 1m }
  pump:   { driver: relay, gpio: 17, maxOn: 60s, minOff: 10m, maxOnPerDay: 3m }
  fan:    { driver: relay, gpio: 22, manualFor: 1h }
  heater: { driver: relay, gpio: 23, interlock: [fan] }
  lamp:   { driver: pwm, gpio: 18 }
  fridge: { driver: relay, gpio: 24, safe: on, minOff: 5m, maxOff: 1h }
rules:
${rules}`
}

/** An agent with these rules, at 09:00 UTC on a Monday unless `start` says otherwise. */
export async function story(t, rules, { timezone, values, ...options } = {}) {
  const rig = await startRig(t, profileWith(rules, timezone), {
    values: { soil: 50, temp: 20, door: 0, ...values },
    ...options,
  })
  const changes = output => rig.actions.filter(action => action.output === output && action.changed)
  return Object.assign(rig, {
    /** `09:05:00 on`, by the wall clock in UTC. */
    moves: output =>
      changes(output).map(({ at, on }) => `${new Date(at).toISOString().slice(11, 19)} ${on ? 'on' : 'off'}`),
    starts: output =>
      changes(output).flatMap(({ at, on }) => (on ? new Date(at).toISOString().slice(5, 16) : [])),
    reasons: output => changes(output).map(({ by, reason }) => [by, reason].join(': ')),
    raised: () => rig.alerts().map(({ key, severity }) => `${key} ${severity}`),
    rule: id => rig.runtime.control.rules.list().find(rule => rule.id === id),
    async change(channel, value, wait = 0) {
      rig.set(channel, value)
      await rig.advance(wait)
    },
  })
}
