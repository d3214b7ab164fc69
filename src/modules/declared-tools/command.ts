import { spawn } from 'node:child_process'
import { constants } from 'node:fs'
import { access, realpath, stat } from 'node:fs/promises'
import { delimiter, isAbsolute, join } from 'node:path'
import { withTimeout } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import type { CommandDeclaration } from './declaration.ts'
import { clip, MAX_EXCERPT_LENGTH, withoutOwnSecrets } from './output.ts'
import { ownFolder, unusable } from './own-folder.ts'
import type { ToolRunner, Surroundings } from './runner.ts'
import { pathInside, type Sandbox, sandboxArguments } from './sandbox.ts'
import { fill, type Values } from './template.ts'
import { texts } from './texts.ts'

const TRIAL_TIMEOUT_MS = 10 * SECOND
const TRIAL_MAX_BYTES = 4096
/** Matches a value that a program would read as an option, or with @ as a file of further options. */
const OPTION = /^\s*[-+@]/

interface Exit {
  /** The exit code, or null if the program was killed. */
  readonly code: number | null
  readonly stdout: string
  readonly stderr: string
}

export async function prepareCommand(
  tool: CommandDeclaration,
  surroundings: Surroundings,
): Promise<ToolRunner> {
  const { isOwnSecret } = surroundings
  if (tool.args.some(isOwnSecret)) throw unusable(texts.secretInArgs)
  const bubblewrap = await findBubblewrap(surroundings)
  const sandbox = await sandboxFor(tool, surroundings)
  const walls = sandboxArguments(sandbox)
  await tryOut(bubblewrap, walls, surroundings)
  return async (values, signal) => {
    const command = [pathInside(sandbox.program), ...tool.args.map(word => fillWord(word, values))]
    const { code, stdout, stderr } = await execute(bubblewrap, [...walls, ...command], tool.maxBytes, signal)
    const excerpt = (text: string): string =>
      clip(withoutOwnSecrets(text.trim(), isOwnSecret), MAX_EXCERPT_LENGTH).text
    if (code === null || !tool.success.includes(code)) {
      const how = code === null ? 'was killed' : `ended with status ${code}`
      throw new HerculesError('COMMAND_FAILED', `The program ${how}. ${excerpt(stderr || stdout)}`.trim())
    }
    return {
      status: code,
      ...clip(withoutOwnSecrets(stdout, isOwnSecret)),
      ...(stderr && { errors: excerpt(stderr) }),
    }
  }
}

function fillWord(template: string, values: Values): string {
  const word = fill(template, values)
  if (OPTION.test(word) && !OPTION.test(template))
    throw new HerculesError('BAD_REQUEST', 'An argument cannot start with -, + or @. Leave that sign out.')
  return word
}

async function findBubblewrap({ searchPath }: Surroundings): Promise<string> {
  for (const folder of searchPath.split(delimiter).filter(isAbsolute)) {
    if (await isProgram(join(folder, 'bwrap'))) return join(folder, 'bwrap')
  }
  throw unusable(texts.noBubblewrap)
}

async function sandboxFor(tool: CommandDeclaration, surroundings: Surroundings): Promise<Sandbox> {
  if (!(await isProgram(tool.program))) throw unusable(texts.noProgram)
  const found = surroundings.offLimits().map(({ path }) =>
    realpath(path).then(
      async real => [{ path: real, isFolder: (await stat(real)).isDirectory() }],
      () => [],
    ),
  )
  return {
    program: { path: tool.program, real: await realpath(tool.program) },
    folder: tool.folder && (await ownFolder(tool.folder, surroundings)),
    writable: tool.changes,
    hidden: (await Promise.all(found)).flat(),
  }
}

/** Bubblewrap's own failure looks like the program's, so the sandbox is first tried without the program. */
async function tryOut(bubblewrap: string, walls: readonly string[], { clock }: Surroundings): Promise<void> {
  const { code, stderr } = await withTimeout(clock, TRIAL_TIMEOUT_MS, signal =>
    execute(bubblewrap, [...walls, 'true'], TRIAL_MAX_BYTES, signal),
  ).catch((error: unknown) => ({ code: null, stderr: messageOf(error) }))
  if (code === 0) return
  const said = clip(stderr.trim(), MAX_EXCERPT_LENGTH).text || texts.noReason
  throw unusable(texts.cannotIsolate({ said }))
}

/** Killing bubblewrap ends its process namespace, and with it whatever the program started. */
function execute(
  program: string,
  args: readonly string[],
  maxBytes: number,
  signal: AbortSignal,
): Promise<Exit> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      env: {},
      stdio: ['ignore', 'pipe', 'pipe'],
      signal,
      killSignal: 'SIGKILL',
    })
    const output = { stdout: '', stderr: '' }
    let size = 0
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        size += Buffer.byteLength(text)
        if (size <= maxBytes) return void (output[name] += text)
        child.kill('SIGKILL')
        const fix = "Ask for less, or raise the tool's maxBytes."
        reject(
          new HerculesError(
            'REPLY_TOO_LARGE',
            `The program printed over ${maxBytes} bytes and was stopped. ${fix}`,
          ),
        )
      })
    }
    child.on('close', code => resolve({ code, ...output }))
    child.on('error', error => reject(new HerculesError('COMMAND_FAILED', error.message)))
  })
}

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK)
    return (await stat(path)).isFile()
  } catch {
    return false
  }
}
