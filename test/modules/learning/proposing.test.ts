import t from 'tap'
import { read, run, startPupil } from './support.ts'

const thrice = async work => {
  for (const n of [10, 20, 30]) await work(n)
}

t.test('steps that may depend on a reading, or that differ between runs, are not frozen', async t => {
  const pupil = await startPupil(t)
  await thrice(n => pupil.solve(`top up the beds for ${n} seconds`, read('soil'), run('pump', `${n}s`)))
  await thrice(n => pupil.solve('pamper the beds', run('pump', `${n}s`)))
  await thrice(n => pupil.solve('freshen things', run(n === 20 ? 'fan' : 'pump', '20s')))
  await pupil.solve('tend the beds', read('soil'), run('pump', '20s'))
  await thrice(() => pupil.solve('tend the beds', read('soil')))
  t.strictSame(
    (await pupil.progress()).map(({ state }) => state),
    Array(4).fill('unsteady'),
  )
  t.strictSame(await pupil.proposals(), [])
})

t.test('a sentence that is for later cannot become a skill that switches at once', async t => {
  const pupil = await startPupil(t)
  await pupil.soak('soak the beds for # seconds tomorrow')
  t.match(await pupil.progress(), [{ state: 'unfit', problem: /something for later/ }])
})

t.test('evidence and proposals are bounded', async t => {
  const pupil = await startPupil(t)
  for (let n = 0; n < 7; n++) await pupil.solve('size up the beds', read('soil'))
  t.match(await pupil.progress(), [{ times: 5, state: 'proposed' }])
  for (const n of [1, 2, 3, 4, 5]) await thrice(() => pupil.solve(`routine ${n}`, run('pump', `${n}s`)))
  const proposals = await pupil.proposals()
  t.equal(proposals.length, 5)
  await pupil.decide(proposals[0], 'reject')
  t.match((await pupil.proposals()).at(-1).summary, /"routine 5"/, 'the next takes the free place')
})
