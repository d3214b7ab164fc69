import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { run, startPupil } from './support.ts'

t.test('other wordings join as new versions, each by approval', async t => {
  const pupil = await startPupil(t)
  await pupil.soak()
  for (const [said, time] of [
    ['40 секунд', '40s'],
    ['1 минуту', '1m'],
    ['полторы минуты', '90s'],
  ])
    await pupil.solve(`Побалуй грядки ${said}`, run('pump', time))
  t.match(await pupil.approve(), /^Learn the skill/)
  t.match(await pupil.skills(), [{ version: 1, triggers: { length: 1 } }])
  t.match(await pupil.approve(), /^Add a wording .*"побалуй грядки \{time\}".* from 2s to 3m/)
  t.match(await pupil.skills(), { length: 1, 0: { version: 2, triggers: { length: 2 } } })
  await pupil.agent.advance('5m')
  t.match(await pupil.agent.say('побалуй грядки 15 секунд'), /^Насос включ.* 15 с/)
})

t.test("a skill that the owner has edited keeps the owner's edit", async t => {
  const pupil = await startPupil(t)
  await pupil.soak()
  await pupil.approve()
  await pupil.soak('drench the beds for # seconds')
  const [{ name }] = await pupil.skills()
  const file = join(pupil.agent.folder, 'skills', name, 'skill.json')
  writeFileSync(file, readFileSync(file, 'utf8').replace('Learned:', 'Mine:'))
  await pupil.agent.api('GET', '/api/skills')
  const [stale] = await pupil.proposals()
  t.match(await pupil.decide(stale), { error: { code: 'CONFLICT' } })
  await pupil.approve()
  t.match(await pupil.skills(), [{ name, description: /^Mine/ }, { name: `${name}-2` }])
})

t.test('a rejected proposal is not repeated, and one that expired is', async t => {
  const pupil = await startPupil(t)
  await pupil.soak()
  await pupil.agent.restart({ down: '15d' })
  t.strictSame(await pupil.proposals(), [])
  await pupil.soak()
  const proposals = await pupil.proposals()
  t.equal(proposals.length, 1)
  await pupil.decide(proposals[0], 'reject')
  await pupil.agent.restart()
  await pupil.soak()
  t.strictSame([await pupil.proposals(), await pupil.skills()], [[], []])
})
