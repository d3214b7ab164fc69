import { readFileSync } from 'node:fs'
import t from 'tap'
import { builtInDrivers } from '../../../src/hardware/drivers/index.ts'
import { optionsFor } from './bench.ts'

const REQUIRED = {
  'gpio-input': { gpio: '27' },
  dht22: { gpio: '4' },
  iio: { chip: 'bmp280', input: 'temp' },
  hwmon: { chip: 'lm75', input: 'temp1' },
  ping: { host: '127.0.0.1' },
}
const manual = readFileSync(new URL('../../../docs/reference/hardware.md', import.meta.url), 'utf8')

for (const [name, load] of Object.entries(builtInDrivers)) {
  t.test(`${name} is what the index and the manual say it is`, async t => {
    const driver = await load()
    t.equal(driver.name, name)
    const row = manual.split('\n').find(line => line.startsWith(`| \`${name}\` |`)) ?? ''
    for (const option of Object.keys(driver.options)) t.match(row, `\`${option}\``)
    if (!driver.simulate) return
    const options = await optionsFor(name, REQUIRED[name])
    t.strictSame(Object.keys(driver.simulate(options)), Object.keys(driver.readings(options)))
  })
}
