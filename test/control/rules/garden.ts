import { Story } from '../outputs/story.ts'

const DEVICES = {
  empty: 'driver: gpio-input, gpio: 27, every: 1m',
  flow: 'driver: ads1115, input: 0, unit: l/min, calibrate: [[0, 0], [3, 30]], every: 1m',
  temp: 'driver: ds18b20, every: 1m, stuckAfter: off',
  pump: 'driver: relay, gpio: 17',
  heater: 'driver: relay, gpio: 23',
  fan: 'driver: relay, gpio: 22',
  buzzer: 'driver: relay, gpio: 16',
}

/** The garden's devices, each with any further keys, and then its rules. */
export function gardenProfile({ rules = '{}', ...keys } = {}) {
  const devices = Object.keys({ ...DEVICES, ...keys }).map(
    id => `  ${id}: { ${[DEVICES[id], keys[id]].filter(Boolean).join(', ')} }`,
  )
  return `agent: { timezone: UTC }\ndevices:\n${devices.join('\n')}\nrules:\n  ${rules.trim().replace(/\n\s*/g, '\n  ')}`
}

/** A tank, a pump, a heater and a buzzer, at 09:00 UTC. The water flows and the air is mild unless `values` says otherwise. */
export async function garden(t, profile, values = {}) {
  const rig = new Story(gardenProfile(profile), { values: { empty: 0, flow: 5, temp: 20, ...values } })
  await rig.start()
  t.teardown(() => {
    rig.stuck.clear()
    return rig.stop()
  })
  return Object.assign(rig, {
    /** `09:05:00 on`, for every real move. */
    moves: output =>
      rig.actions
        .filter(action => action.output === output && action.changed)
        .map(({ at, on }) => `${new Date(at).toISOString().slice(11, 19)} ${on ? 'on' : 'off'}`),
    raised: () => rig.alerts().map(({ key, severity }) => `${key} ${severity}`),
    view: async output => (await rig.get('/api/devices')).outputs[output],
    async change(channel, value, wait = 0) {
      rig.set(channel, value)
      await rig.advance(wait)
    },
  })
}
