import t from 'tap'
import { GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { runCli } from '../../support/process.ts'

t.test('feedback and reflect on the command line', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE)
  const cli = (...args) =>
    runCli([...args, '--url', north.url], { env: { HERCULES_API_KEY: north.ownerKey } })
  await north.ask('sing a sea shanty')
  const { traceId } = await north.ask('is the fan on?')

  const [marked, mistyped] = await Promise.all([cli('feedback', 'bad'), cli('feedback', 'meh')])
  t.equal(marked.stdout, `Marked as bad: the answer from the skill read_output (trace ${traceId}).\n`)
  t.match(mistyped.stderr, /Say good or bad/)

  const [words, json] = await Promise.all([cli('reflect'), cli('reflect', '--json')])
  t.strictSame(words.stdout.split('\n'), [
    'Period    today and the 7 days before (simulated)',
    'Requests  2: skills 1, model 0, peers 0, nobody 1',
    'Hit rate  50%',
    'Failures  unhandled 1',
    'Feedback  good 0, bad 1',
    'Tokens    0 spent; no estimate of savings, since no model has answered',
    '',
    'skill        runs  failed  excused  good  bad',
    'read_output  1     0       0        0     1',
    '',
    'Nothing needs your attention.',
    '',
  ])
  t.equal(JSON.parse(json.stdout).answers.hitRate, 0.5)
})
