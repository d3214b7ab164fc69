import t from 'tap'
import { MINUTE } from '../../../src/base/duration.ts'
import { FLUSH_EVERY_MS } from '../../../src/base/store/store.ts'
import { profileWith, story } from './story.ts'

const PROFILE = profileWith({ heater: '{ driver: relay, gpio: 23, maxOn: 30m, maxOnPerDay: 30m }' })

for (const [after, knownMs] of [
  [3000, 0],
  [2 * MINUTE, 2 * FLUSH_EVERY_MS],
]) {
  t.test(`a run that a kill ends after ${after} ms is reported until the last sign of life`, async t => {
    const rig = await story(t, PROFILE)
    const start = rig.clock.now()
    await rig.attempt('heater', true, '30m')
    await rig.advance(after)
    await rig.restart({ how: 'kill', down: '2h' })
    const [from, to] = [start, start + knownMs].map(at => new Date(at).toISOString())
    const { actions } = await rig.get('/api/actions?output=heater')
    t.has(actions[0], { code: 'INTERRUPTED', at: to, ranMs: knownMs, chargedMs: 30 * MINUTE })
    const { runs } = await rig.get(`/api/runs?from=${new Date(start - MINUTE).toISOString()}`)
    t.strictSame(runs, [{ output: 'heater', from, to, interrupted: true }])
    const { result } = await rig.ask('how long did the heater run today?')
    t.has(result.data, { runs: 1, ms: knownMs, interrupted: 1 })
    t.match(result.text, 'It may have been longer.')
    t.equal(await rig.attempt('heater', true), 'DAILY_LIMIT', 'the limit counts the whole grant')
  })
}

t.test('an interrupted run that the first release logged no longer claims its whole grant', async t => {
  const rig = await story(t, PROFILE)
  const details = { on: false, outcome: 'done', by: 'guard', code: 'INTERRUPTED', ranMs: 30 * MINUTE }
  await rig.restart({
    whileDown: () =>
      rig.card.execute(`INSERT INTO actions VALUES (1, 0, NULL, 'heater', 1, '${JSON.stringify(details)}');
        UPDATE migrations SET version = 1 WHERE service = 'outputs'`),
  })
  t.has((await rig.get('/api/actions')).actions, [{ ranMs: 0, chargedMs: 30 * MINUTE }])
})
