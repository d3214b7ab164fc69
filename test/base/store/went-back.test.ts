import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import t from 'tap'
import { profileWith, story } from '../../control/outputs/story.ts'
import { logEnd } from './card.ts'

const PROFILE = profileWith({ temp: '{ driver: ds18b20, every: 10s }' })

/** Each is called before the writes that will be lost, and gives what loses them. */
const MISHAPS = {
  'a flipped bit in the log'({ log }) {
    const at = logEnd(log).bytes + 100
    return () => {
      const bytes = readFileSync(log)
      bytes[at] ^= 1
      writeFileSync(log, bytes)
    }
  },
  'a deleted log': card => () => rmSync(card.log),
  'an older copy put back'({ file, log }) {
    for (const name of [file, log]) copyFileSync(name, `${name}.copy`)
    return () => [file, log].forEach(name => copyFileSync(`${name}.copy`, name))
  },
}

for (const [name, prepare] of Object.entries(MISHAPS)) {
  t.test(`after ${name}, the loss is told once, outputs wait, and the epoch changes`, async t => {
    const rig = await story(t, PROFILE, { values: { temp: 20 } })
    await rig.advance('2m')
    await rig.restart()
    await rig.advance('2m')
    const lose = prepare(rig.card)
    await rig.say('remember that the spare key is under the pot')
    await rig.attempt('pump', true, '1s')
    await rig.advance('20m')
    const [{ epoch }] = (await rig.get('/api/history/temp')).samples
    const { file, log } = rig.card
    const killed = [file, log].map(path => readFileSync(path))
    await rig.restart({
      how: 'kill',
      whileDown() {
        // A killed process does not close its database.
        ;[file, log].forEach((path, index) => writeFileSync(path, killed[index]))
        lose()
      },
    })
    t.equal(rig.runtime.records.store.wholeAtStart, false)
    t.equal(await rig.attempt('pump', true), 'DAILY_LIMIT')
    t.match(
      rig.told.find(({ key }) => key === 'guard:no-record').message,
      'The whole daily limit of pump may have been used',
    )
    const { samples, gaps } = await rig.get('/api/history/temp')
    t.not(samples.at(-1).epoch, epoch)
    t.has(gaps.at(-1), { cause: 'storage-failed', to: new Date(rig.clock.now()).toISOString() })
    await rig.restart({ how: 'kill' })
    const told = rig.told.filter(({ key }) => key.startsWith('storage'))
    t.match(told, [{ key: 'storage:damaged', severity: 'critical', message: /newest records are missing/ }])
    t.equal(told.length, 1)
  })
}

t.test('a power cut in the middle of a write is no loss', async t => {
  const rig = await story(t, PROFILE, { values: { temp: 20 } })
  rig.card.delayMs = 1000
  void rig.command('pump', true)
  await rig.advance(500)
  await rig.restart({ how: 'power-cut' })
  t.equal(rig.runtime.records.store.wholeAtStart, true)
  t.strictSame(
    rig.events().filter(event => event.includes('storage')),
    [],
  )
})
