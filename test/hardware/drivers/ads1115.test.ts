import t from 'tap'
import { Bench, bytes, optionsFor } from './bench.ts'

/** One converter for four inputs: a new conversion abandons the one under way. */
function plug({ board, clock }, counts) {
  const started = []
  const registers = [0, 0x8583]
  let pointer = 0
  let abandon = () => {}
  board.attachChip(1, 0x48, {
    write(message) {
      pointer = message[0]
      if (message.length === 1) return
      const config = message.readUInt16BE(1)
      started.push(config)
      registers[1] = config & 0x7fff
      abandon()
      abandon = clock.after(8, () => registers.splice(0, 2, counts[(config >> 12) & 3], config))
    },
    read: () => Buffer.of(registers[pointer] >> 8, registers[pointer]),
  })
  return started
}

t.test('counts become volts, signed and by the full scale', async t => {
  const bench = new Bench()
  const started = plug(bench, [0x4000, 0xffff, 0, 0x4000])
  t.strictSame(await bench.readOnce('ads1115'), { voltage: 2.048 })
  t.strictSame(await bench.readOnce('ads1115', { input: '1' }), { voltage: -0.000125 })
  t.strictSame(await bench.readOnce('ads1115', { input: '3', fullScale: '±0,256 V' }), { voltage: 0.128 })
  t.strictSame(started, [0xc383, 0xd383, 0xfb83])
  await t.rejects(optionsFor('ads1115', { fullScale: '3.3' }), { message: /one of: 6.144, 4.096/ })
})

t.test('devices on one chip each get their own input when read together', async t => {
  const bench = new Bench()
  plug(bench, [800, 1600, 2400, 3200])
  const sensors = []
  for (const input of ['0', '1', '2', '3']) sensors.push(await bench.open('ads1115', { input }))
  const values = await bench.finish(Promise.all(sensors.map(sensor => sensor.read())))
  t.strictSame(
    values.map(({ voltage }) => voltage.toFixed(3)),
    ['0.100', '0.200', '0.300', '0.400'],
  )
})

t.test('a stuck transfer does not hold the chip for ever', async t => {
  const bench = new Bench()
  bench.board.attachChip(1, 0x48, { write: () => new Promise(() => {}), read: () => bytes('0000') })
  await t.rejects(bench.readOnce('ads1115'), { code: 'TIMEOUT' })
  plug(bench, [0, 0x4000])
  t.strictSame(await bench.readOnce('ads1115', { input: '1' }), { voltage: 2.048 })
})

t.test('a clipped input and a chip that reset are faults', async t => {
  const bench = new Bench()
  plug(bench, [0x7fff])
  await t.rejects(bench.readOnce('ads1115'), { message: /beyond 4.096 V/ })
  bench.board.attachChip(1, 0x48, { write() {}, read: () => bytes('8583') })
  await t.rejects(bench.readOnce('ads1115'), { message: /did not finish/ })
})
