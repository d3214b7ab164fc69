import t from 'tap'
import { Bench, optionsFor } from './bench.ts'

const DEVICES = '/sys/bus/w1/devices'
const [FIRST, SECOND] = ['28-0316a2797cff', '28-000005e2fdc3']
const WARM = '91 01 4b 46 7f ff 0f 10 25'
const COLD = '5e ff 4b 46 7f ff 02 10 b6'

function plug({ board }, id, scratchpad, verdict = 'YES') {
  board.files.set(`${DEVICES}/w1_bus_master1/name`, 'w1_bus_master1\n')
  const text = `${scratchpad} : crc=${scratchpad.slice(-2)} ${verdict}\n${WARM} t=25062\n`
  board.files.set(`${DEVICES}/${id}/w1_slave`, text)
}

function read(scratchpad, verdict) {
  const bench = new Bench()
  plug(bench, FIRST, scratchpad, verdict)
  return bench.readOnce('ds18b20')
}

t.test('temperatures above, below and at zero are read', async t => {
  t.strictSame(await read(WARM), { temperature: 25.0625 })
  t.strictSame(await read(COLD), { temperature: -10.125 })
  t.strictSame(await read('00 00 4b 46 7f ff 0c 10 c8'), { temperature: 0 })
})

t.test('the power-on value is a fault, and a measured 85 °C is not', async t => {
  await t.rejects(read('50 05 4b 46 7f ff 0c 10 1c'), { code: 'BAD_READING', message: /power-on value/ })
  t.strictSame(await read('50 05 4b 46 7f ff 10 10 bd'), { temperature: 85 })
})

t.test('all zeros pass the checksum and are still a fault', async t => {
  await t.rejects(read('00 00 00 00 00 00 00 00 00'), { code: 'BAD_READING', message: /zeros/ })
})

t.test('a failed checksum never yields the old value on the second line', async t => {
  await t.rejects(read(WARM, 'NO'), { code: 'BAD_READING', message: /garbled/ })
  await t.rejects(read(''), { code: 'BAD_READING', message: /garbled/ })
})

t.test('127.94 °C means too little power', async t => {
  await t.rejects(read('ff 07 4b 46 7f ff 01 10 2f'), { code: 'BAD_READING', message: /too little power/ })
})

t.test('an unplugged probe is unavailable until it is back, and no other stands in', async t => {
  const bench = new Bench()
  plug(bench, FIRST, WARM)
  plug(bench, SECOND, COLD)
  const probe = await bench.open('ds18b20', { id: FIRST.toUpperCase() })
  bench.board.files.remove(`${DEVICES}/${FIRST}`)
  await t.rejects(bench.read(probe), { code: 'SENSOR_MISSING', message: `Found: ${SECOND}` })
  plug(bench, FIRST, WARM)
  t.strictSame(await bench.read(probe), { temperature: 25.0625 })
})

t.test('with no id there must be exactly one probe', async t => {
  const bench = new Bench()
  const probe = await bench.open('ds18b20', { gpio: '5' })
  await t.rejects(bench.read(probe), { message: /dtoverlay=w1-gpio,gpiopin=5/ })
  plug(bench, '00-800000000000', '')
  await t.rejects(bench.read(probe), { message: /No DS18B20 probe.*GPIO5/ })
  plug(bench, FIRST, WARM)
  t.strictSame(await bench.read(probe), { temperature: 25.0625 })
  plug(bench, SECOND, COLD)
  await t.rejects(bench.read(probe), { code: 'SENSOR_AMBIGUOUS', message: `${SECOND}, ${FIRST}` })
})

t.test('an id can only be an id', async t => {
  await t.rejects(optionsFor('ds18b20', { id: '../w1_bus_master1' }), { message: /not a probe's id/ })
})
