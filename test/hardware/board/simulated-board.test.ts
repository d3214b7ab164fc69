import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { SimulatedBoard } from '../../../src/hardware/board/simulated-board.ts'

t.test('a level is kept in a file that outlives the board', async t => {
  const folder = join(t.testdir(), 'data', 'board')
  const kept = name => readFileSync(join(folder, name), 'utf8')
  const board = new SimulatedBoard({ folder })
  const line = await board.output(17, 1)
  t.equal(kept('gpio17'), '1')
  line.write(0)
  const dimmer = await board.pwm({ gpio: 18, frequencyHz: 1000, duty: 0 })
  dimmer.write(0.25)
  await board.close()
  t.strictSame([kept('gpio17'), kept('pwm18')], ['0', '0.2500'])
})

t.test('the file is overwritten in place, which needs no free space', async t => {
  const folder = t.testdir({ gpio17: 'left over\n' })
  const file = join(folder, 'gpio17')
  const { ino } = statSync(file)
  await new SimulatedBoard({ folder }).output(17, 1)
  t.strictSame([readFileSync(file, 'utf8'), statSync(file).ino], ['1', ino])
})

t.test('a pin changes even if its file cannot be written', async t => {
  const folder = join(t.testdir(), 'in-the-way')
  writeFileSync(folder, '')
  const board = new SimulatedBoard({ folder })
  const line = await board.output(17, 1)
  line.write(0)
  t.strictSame(board.levels(17), [1, 0])
})

t.test('a pin has one holder at a time', async t => {
  const board = new SimulatedBoard()
  const first = await board.output(18, 0)
  await t.rejects(board.output(18, 1), { code: 'PIN_BUSY' })
  await t.rejects(board.input(18, { pull: 'up', debounceMs: 0, onChange() {} }), { code: 'PIN_BUSY' })
  await t.rejects(board.pwm({ gpio: 18, frequencyHz: 50, duty: 0 }), { code: 'PIN_BUSY' })
  first.close()
  const second = await board.output(18, 0)
  t.throws(() => first.write(1), { code: 'CLOSED' })
  first.close()
  second.write(1)
  t.strictSame(board.levels(18), [0, 0, 1])
})

t.test('only the latest levels are remembered', async t => {
  const board = new SimulatedBoard()
  const line = await board.output(17, 0)
  for (let write = 0; write < 45_000; write++) line.write(0)
  line.write(1)
  t.strictSame([board.levels(17).length, board.levels(17).at(-1)], [10_000, 1])
})

t.test('an input rests at its pull, and only changes are edges', async t => {
  const board = new SimulatedBoard()
  const edges = []
  const line = await board.input(27, { pull: 'up', debounceMs: 0, onChange: level => edges.push(level) })
  t.equal(line.read(), 1)
  for (const level of [1, 0, 0, 1, 0]) board.setInput(27, level)
  t.strictSame([edges, line.read()], [[0, 1, 0], 0])
})

t.test('chips and serial devices can be unplugged', async t => {
  const board = new SimulatedBoard()
  const chip = await board.i2c(1, 0x48)
  board.attachChip(1, 0x48, { write() {}, read: () => Buffer.of(7) })
  t.strictSame(await chip.readRegisters(0, 2), Buffer.of(7, 0xff))
  await t.rejects(chip.readRegisters(0, 33), RangeError)
  board.detachChip(1, 0x48)
  await t.rejects(chip.read(1), { code: 'I2C_NO_ANSWER' })

  const echoes = []
  const line = await board.serial({
    path: '/dev/serial0',
    baudRate: 9600,
    onData: data => echoes.push(...data),
  })
  board.attachSerial('/dev/serial0', { receive: (data, reply) => reply(data) })
  await line.write(Buffer.of(1))
  board.detachSerial('/dev/serial0')
  await line.write(Buffer.of(2))
  t.strictSame(echoes, [1])
})
