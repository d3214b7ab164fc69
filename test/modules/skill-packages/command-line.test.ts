import { join } from 'node:path'
import t from 'tap'
import { runCli, startAgent } from '../../support/process.ts'
import { scratchFolder } from '../../support/storage.ts'
import { filesOf, TOP_UP_TESTS, TOP_UP, writeFolder } from './support.ts'

t.test('a skill is made, shared, changed, rolled back and removed from the command line', async t => {
  const agent = await startAgent(t, 'greenhouse')
  const skills = (...args) => runCli(['skills', ...args, '--url', agent.url, '--data', agent.folder])
  const elsewhere = { folder: scratchFolder() }
  const file = join(elsewhere.folder, 'first.json')

  t.match(await skills('new', 'first'), { status: 0, stdout: /Say: try first on \{sensor\}[^]*Edit it in / })
  t.match(await skills('export', 'first', '--out', file), { status: 0 })
  t.match(await skills('import', file, '--replace'), { stdout: /^first, version 2, is in force/ })
  t.match(await skills('rollback', 'first'), { stdout: /^first, version 1, is in force/ })
  t.match(await skills('remove', 'first'), { stdout: 'first is removed.' })

  const folder = writeFolder(elsewhere, 'top-up', filesOf())
  t.match(await skills('import', folder, '--device', 'pump=pump'), {
    stdout: /It switches outputs[^]*\{soil\} is soil/,
  })
  writeFolder(agent, 'top-up', filesOf(TOP_UP, [{ ...TOP_UP_TESTS[0], contains: '99%' }]))
  const [test, list, show, wrong] = await Promise.all([
    skills('test', 'top-up'),
    skills('list'),
    skills('show', 'top-up'),
    skills('rollback', 'top-up', 'latest'),
  ])
  t.match(test, { status: 1, stdout: /^FAIL {2}top up the beds for 30 seconds/ })
  t.match(list, { status: 0, stdout: /^top-up {2}v1 {2}Waters the beds[^]*top-up: The test/ })
  t.match(show, { stdout: /\(imported\)\nVersion 1: [^]*skill\.json\n\{/ })
  t.match(wrong, { status: 2, stderr: /not a version/ })
})
