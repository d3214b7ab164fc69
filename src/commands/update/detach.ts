import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { FILES, workFolder } from './journal.ts'

const BUSY = 75

/** Makes a shell script that undoes any pending change after the command ends, even if it was killed. */
function script(command: readonly string[], recover: string): string {
  const undo = `[ ! -e ${quoted(recover)} ] || ${quoted(recover)} undo`
  return `trap : PIPE; ${command.map(quoted).join(' ')}; status=$?; ${undo}; exit $status\n`
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`
}

/**
 * Runs `command` under the update lock, in a session and a systemd scope of its own, so that it outlives this
 * process and the login that started it. Passes on what it prints, and gives its exit status.
 */
export async function runDetached(root: string, command: readonly string[]): Promise<number> {
  const folder = workFolder(root)
  const scope = ['--scope', '--quiet', '--collect', '--description=Hercules Edge update']
  const locked = ['flock', '--nonblock', `--conflict-exit-code=${BUSY}`, join(folder, 'lock')]
  const child = spawn('systemd-run', [...scope, ...locked, 'sh'], { detached: true })
  // The script goes to standard input, because some versions of systemd-run expand "$" in arguments.
  child.stdin.on('error', () => {}).end(script(command, join(folder, 'pending', FILES.recover)))
  child.stdout.on('data', (text: Buffer) => process.stdout.write(text))
  child.stderr.on('data', (text: Buffer) => process.stderr.write(text))
  await once(child, 'close').catch((error: unknown) => {
    const message = `Cannot run systemd-run (${codeOf(error)}). Updating needs systemd and the Debian package.`
    throw new HerculesError('NOT_INSTALLED', message)
  })
  if (child.exitCode !== BUSY) return child.exitCode === 0 ? 0 : 1
  throw new HerculesError(
    'UPDATE_RUNNING',
    `Another update is under way. Follow it in ${join(folder, 'log')}.`,
  )
}
