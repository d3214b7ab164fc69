import t from 'tap'
import { startWithModel, turn } from '../support.ts'

/** Starts the pump, has the model call set_output with these arguments, and tells what the pump was then told. */
async function afterCall(t, on, more) {
  const { rig, model } = await startWithModel(t)
  await rig.put('pump', { on: true })
  model.script(turn('pump', on, more), { text: 'Done.' })
  await rig.say('stop the irrigator')
  return rig.actions.slice(1).map(({ on, outcome, grantedMs }) => ({ on, outcome, grantedMs }))
}

t.test('an unmistakable "off" stops the pump', async t => {
  const calls = [
    ...['false', 'False', ' off ', 'no', 0, '0'].map(on => [on, {}]),
    ...['', ' ', null, 'none', 0, '0s'].map(time => [false, { for: time }]),
    ['false', { for: '', level: 0, force: 'false', output: 'Pump', note: '' }],
  ]
  for (const [on, more] of calls)
    t.match(
      await afterCall(t, on, more),
      { length: 1, 0: { on: false, outcome: 'done' } },
      JSON.stringify([on, more]),
    )
})

t.test('an unmistakable "on" keeps its time', async t => {
  t.strictSame(await afterCall(t, 'true', { for: '10s', level: '1', force: null }), [
    { on: true, outcome: 'done', grantedMs: 10_000 },
  ])
})

t.test('a value that could mean two things is refused', async t => {
  const calls = [
    ...['', null, 'toggle', 'not off', 2, 0.5, [false]].map(on => [on, {}]),
    ...[30, '30', 0, '0s', 'a bit'].map(time => [true, { for: time }]),
    [true, { level: 0.5 }],
    [true, { duration: '10s' }],
  ]
  for (const [on, more] of calls) t.strictSame(await afterCall(t, on, more), [], JSON.stringify([on, more]))
})
