import t from 'tap'
import { Bench, optionsFor } from './bench.ts'

t.test('an active-low relay is claimed off, with no on level in between', async t => {
  const bench = new Bench()
  const pump = await bench.open('relay', { gpio: '17', activeLow: 'yes' }, 0)
  t.strictSame(bench.board.levels(17), [1])
  pump.write(1)
  pump.write(0)
  pump.close()
  t.strictSame(bench.board.levels(17), [1, 0, 1])
})

t.test('a relay whose safe state is on is claimed on', async t => {
  const bench = new Bench()
  const fridge = await bench.open('relay', { gpio: '22' }, 1)
  fridge.write(0)
  t.strictSame(bench.board.levels(22), [1, 0])
})

t.test('an input reports each edge at once', async t => {
  const bench = new Bench()
  const door = await bench.open('gpio-input', { gpio: '27', pull: 'up' })
  t.strictSame(await bench.read(door), { contact: 1 })
  bench.board.setInput(27, 0)
  bench.board.setInput(27, 1)
  door.close()
  bench.board.setInput(27, 0)
  t.strictSame(bench.reports, [{ contact: 0 }, { contact: 1 }])
})

t.test('an active-low input is on when the pin is low', async t => {
  const bench = new Bench()
  const button = await bench.open('gpio-input', { gpio: '27', pull: 'up', activeLow: 'yes' })
  t.strictSame(await bench.read(button), { contact: 0 })
  bench.board.setInput(27, 0)
  t.strictSame(bench.reports, [{ contact: 1 }])
})

async function duties(options, levels) {
  const bench = new Bench()
  const output = await bench.open('pwm', { gpio: '18', ...options })
  for (const level of levels) output.write(level)
  return bench.board.duties(18).map(duty => Number(duty.toFixed(6)))
}

t.test('a dimmer starts off and follows the level, whichever way it is wired', async t => {
  t.strictSame(await duties({}, [0.25, 1, 7, NaN]), [0, 0.25, 1, 1, 0])
  t.strictSame(await duties({ activeLow: 'yes' }, [0.25, 1]), [1, 0.75, 0])
})

t.test('a servo gets pulses between its two ends', async t => {
  t.strictSame(await duties({ mode: 'servo' }, [0.5, 1]), [0.05, 0.075, 0.1])
  t.strictSame(await duties({ mode: 'servo', offPulse: '2400', onPulse: '600' }, [1]), [0.12, 0.03])
  await t.rejects(duties({ mode: 'servo', frequency: '1000' }, []), { message: /do not fit in a period/ })
})

t.test('PWM on a pin without it is refused with the profile', async t => {
  await t.rejects(optionsFor('pwm', { gpio: '17' }), { message: /Use one of: 12, 13, 18, 19/ })
})
