import t from 'tap'
import { startStory } from './story.ts'

/** Each is past what its part is rated for. */
const EMERGENCIES = [
  ['energy-monitor', 'mains.voltage', 320, 'overvoltage'],
  ['energy-monitor', 'mains.voltage', 400, 'overvoltage'],
  ['energy-monitor', 'mains.current', 130, 'overload'],
  ['room-comfort', 'air.temperature', -15, 'heating-failed'],
  ['room-comfort', 'air.temperature', 70, 'hot'],
  ['workshop-air', 'air.co2', 45_000, 'unsafe-air'],
  ['greenhouse', 'air.temperature', -45, 'freezing'],
]

for (const [name, channel, value, rule] of EMERGENCIES) {
  t.test(`${name} takes ${channel} at ${value} for an emergency, and not for a broken sensor`, async t => {
    const { rig } = await startStory(t, name, { [channel]: value })
    await rig.advance('31m')
    const keys = rig.alerts().map(({ key }) => key)
    t.strictSame(
      keys.filter(key => key === `rule:${rule}` || key.startsWith('channel:')),
      [`rule:${rule}`],
    )
  })
}
