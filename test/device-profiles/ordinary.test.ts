import t from 'tap'
import { load, outcomeOf } from '../commands/simulate/support.ts'

const weather = (typical, swing) => ({ air: { channels: { temperature: { simulate: { typical, swing } } } } })

const MONTHS = [
  { name: 'greenhouse', season: 'a frosty', devices: weather('3 °C', '5 °C') },
  { name: 'greenhouse', season: 'a hot', devices: weather('27 °C', '8 °C') },
  { name: 'cold-chain' },
  { name: 'server-closet' },
  { name: 'workshop-air' },
  { name: 'energy-monitor' },
  { name: 'room-comfort' },
]

for (const { name, season = 'an ordinary', devices = {} } of MONTHS) {
  t.test(`${season} month of ${name} raises no alert`, async t => {
    // Reads are what a simulation costs, and the simulated world moves more slowly than this.
    for (const { id } of (await load(name)).profile.sensors) devices[id] = { ...devices[id], every: '5m' }
    const { timeline } = await outcomeOf(
      name,
      { days: '30', start: '2027-01-04T15:00' },
      { more: `devices: ${JSON.stringify(devices)}` },
    )
    t.strictSame(timeline.filter(({ kind }) => kind === 'alert').slice(0, 3), [])
  })
}
