import t from 'tap'
import { mqtt } from '../../../src/hardware/drivers/mqtt.ts'
import { Subscriptions } from '../../../src/hardware/subscriptions.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'

t.test('a device that floods is heard five times a second, and its last word is kept', async t => {
  const [clock, subscriptions, values] = [new SimulatedClock(), new Subscriptions(console), []]
  const report = ({ value }) => values.push(value.value)
  const sensor = await mqtt.open({ topic: 'barn' }, { subscriptions, clock, report })
  const send = value =>
    subscriptions.deliver({ topic: 'barn', payload: Buffer.from(String(value)), retained: false, delay: 0 })
  for (let value = 1; value <= 1000; value++) {
    send(value)
    await clock.advance(10)
  }
  await clock.advance('1s')
  t.strictSame([values.slice(0, 3), values.length, values.at(-1)], [[1, 2, 3], 20 + 50, 1000])

  for (let value = 1; value <= 100; value++) send(value)
  const before = values.length
  sensor.close()
  await clock.advance('1s')
  t.equal(values.length, before, 'nothing is reported once it is closed')
})
