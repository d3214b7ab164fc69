import t from 'tap'
import { loadAgentProfile } from '../../src/commands/load-profile.ts'
import { formatDuration } from '../../src/base/duration.ts'

/** People have wired these and extend them. A limit may get tighter; nothing else here may ever change. */
const RELEASED = {
  greenhouse: [
    'pump: GPIO17 active low, safe off, allow, maxOn 1m, maxOnPerDay 10m, minOff 10m',
    'fan: GPIO22 active high, safe off, confirm, maxOn 2h, minOff 5m, never with heater',
    'heater: GPIO23 active high, safe off, confirm, maxOn 30m, never with fan',
  ],
  'cold-chain': ['buzzer: GPIO16 active high, safe off, deny'],
  'server-closet': [
    'exhaust: GPIO24 active low, safe on, confirm',
    'spare: GPIO25 active low, safe on, deny, minOff 30s, maxOff 12h, minOn 10m',
  ],
  'workshop-air': ['extractor: GPIO22 active high, safe off, confirm, maxOn 4h, minOff 2m'],
  'energy-monitor': [],
  'room-comfort': [],
}

function describe(output) {
  const { id, options, safe, byModel, interlock } = output
  const limits = ['maxOn', 'maxOnPerDay', 'minOff', 'maxOff', 'minOn'].filter(key => output[key])
  return [
    `${id}: GPIO${options.gpio} active ${options.activeLow ? 'low' : 'high'}`,
    `safe ${safe ? 'on' : 'off'}`,
    byModel,
    ...limits.map(key => `${key} ${formatDuration(output[key])}`),
    ...interlock.map(other => `never with ${other}`),
  ].join(', ')
}

for (const [name, outputs] of Object.entries(RELEASED)) {
  t.test(`${name} has the outputs that it was released with`, async t => {
    const { profile } = await loadAgentProfile(name, {})
    t.strictSame(profile.outputs.map(describe), outputs)
  })

  t.test(`${name} names no other machine, and names every device in Russian too`, async t => {
    const { profile, resolved } = await loadAgentProfile(name, {})
    t.notMatch(JSON.stringify(resolved), /"(host|url)":|:\/\//)
    const unnamed = [...profile.sensors, ...profile.outputs].filter(
      ({ names }) => !/[а-я]/.test(names.join()),
    )
    t.strictSame(unnamed, [])
  })
}
