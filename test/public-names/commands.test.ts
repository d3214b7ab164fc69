import t from 'tap'
import { runCli } from '../support/process.ts'
import { assertPinned } from './pinned.ts'

/** Ends every trial, so that a command reads its flags and then does nothing. */
const UNKNOWN = '--zzzzzzzzzzzz'

/** Flags that the help leaves out. The package's units and the previous version's updater pass `--step`. */
const UNLISTED = { setup: ['--json'], update: ['--step=x'], rollback: ['--step=x'] }

/** Each flag of a usage line, with a value if the line gives it one. */
const flagsIn = usage =>
  [...usage.matchAll(/(--[a-z][a-z\d-]*)( [^|[\s])?/g)].map(([, flag, value]) => (value ? `${flag}=x` : flag))

async function assertTakes(t, command: string[], flags: string[]) {
  const { stderr } = await runCli([...command, ...flags, UNKNOWN])
  t.match(stderr, `There is no option ${UNKNOWN}.`, `${command.join(' ')} takes ${flags.join(' ')}`)
}

t.test('commands and their flags', async t => {
  const { stdout } = await runCli(['--help'])
  const commands = stdout.match(/(?<=^ {2})[a-z-]+/gm).sort()
  const usages = await Promise.all(
    commands.map(async command => {
      const [usage] = (await runCli([command, '--help'])).stdout.replace('Usage: ', '').split('\n\n')
      // The garden's flags follow a method.
      const words = command === 'garden' ? [command, 'list-agents'] : [command]
      await assertTakes(t, words, [...flagsIn(usage), ...(UNLISTED[command] ?? [])])
      return usage
    }),
  )
  assertPinned(t, 'commands.txt', usages)
})

t.test("the garden's methods", async t => {
  const rows = (await runCli(['garden'])).stdout.trim().split('\n')
  assertPinned(t, 'garden-methods.txt', rows.map(row => row.split('  ')[0]).sort())
})

t.test('the ways to ask for the version and for help', async t => {
  const printed = words => Promise.all(words.map(async word => (await runCli([word])).stdout))
  for (const text of await printed(['--version', '-v', 'version'])) t.match(text, /^\d+\.\d+\.\d+\S*\n$/)
  for (const text of await printed(['-h', 'help'])) t.match(text, /^Usage: hercules-edge COMMAND/)
})
