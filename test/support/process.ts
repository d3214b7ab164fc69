/**
 * The command line as a real process. It runs the build in dist/, or the source with HERCULES_TEST_SOURCE=1.
 *
 *   const { status, stdout, stderr } = await runCli(['check', 'greenhouse'])
 *   const agent = await startAgent(t, 'greenhouse')
 */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { createRequire } from 'node:module'
import { scratchFolder } from './storage.ts'

/** Even a process that a test forgets, or that hangs, ends by itself. */
const LONGEST_LIFE_MS = 170_000

const inRepo = path => fileURLToPath(new URL(`../../${path}`, import.meta.url))

export const CLI =
  process.env.HERCULES_TEST_SOURCE === '1'
    ? [
        process.execPath,
        `--import=${pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href}`,
        inRepo('src/cli/main.ts'),
      ]
    : [process.execPath, inRepo('dist/cli/main.js')]

/** What the systemd unit that runs this command gives to Node. */
export function serviceFlags(command: string) {
  const unit = { run: 'hercules-edge', hub: 'hercules-edge-hub' }[command]
  if (!unit) return []
  return /^ExecStart=\S+node (.*?) \/usr\/lib\//m
    .exec(readFileSync(inRepo(`systemd/${unit}.service`), 'utf8'))[1]
    .split(' ')
}

/** The program, started as its unit would start it for this command. */
export const cliFor = (command: string) => CLI.toSpliced(1, 0, ...serviceFlags(command))

export interface CliOptions {
  /** Added to an environment that has only PATH, TMPDIR and a scratch HOME: no key and no model. */
  env?: Record<string, string>
  /** All of the standard input. */
  input?: string
  cwd?: string
  /** The program and its first arguments, in place of `CLI`. */
  command?: string[]
  lifeMs?: number
}

/** Starts a command. `output` fills as it prints; `ended` resolves to `{ status, signal, stdout, stderr }`. */
export function spawnCli(
  args: string[],
  { env, input = '', cwd, command = cliFor(args[0]), lifeMs = LONGEST_LIFE_MS }: CliOptions = {},
) {
  const { PATH, TMPDIR } = process.env
  const child = spawn(command[0], [...command.slice(1), ...args], {
    cwd,
    env: { PATH, TMPDIR, HOME: scratchFolder(), ...env },
    timeout: lifeMs,
    killSignal: 'SIGKILL',
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', text => (output[name] += text))
  child.stdin.on('error', () => {}).end(input)
  const ended = once(child, 'close').then(([status, signal]) => ({ status, signal, ...output }))
  const end = signal => {
    child.kill(signal)
    return ended
  }
  return {
    child,
    output,
    ended,
    stop: () => end('SIGTERM'),
    kill: () => end('SIGKILL'),
    /** Resolves to the match once the standard output has one, and rejects if the process ends first. */
    async printed(pattern: RegExp) {
      while (!pattern.test(output.stdout)) {
        const result = await Promise.race([once(child.stdout, 'data').then(() => undefined), ended])
        if (result && !pattern.test(output.stdout))
          throw new Error(`It ended without printing ${pattern}:\n${output.stdout}${output.stderr}`)
      }
      return pattern.exec(output.stdout)
    },
  }
}

/** Runs a command to its end. */
export function runCli(args: string[], options?: CliOptions) {
  return spawnCli(args, options).ended
}

/** A simulated agent on a free loopback port: what `spawnCli` gives, with `url`, `key`, `folder` and `api`. */
export async function startAgent(
  t,
  profile = 'greenhouse',
  { folder = scratchFolder(), args = [], ...options }: CliOptions & { folder?: string; args?: string[] } = {},
) {
  const where = ['--host', '127.0.0.1', '--port', '0', '--data', folder]
  const agent = spawnCli(['run', profile, '--simulate', ...where, ...args], options)
  t.teardown(agent.kill)
  const [, url] = await agent.printed(/"url":"(http:[^"]+)".*"ownerKeyIn"/)
  const key = options.env?.HERCULES_API_KEY ?? readFileSync(join(folder, 'owner.key'), 'utf8').trim()
  const api = async (method, path, body?) => {
    const request = { method, headers: { 'x-api-key': key }, body: JSON.stringify(body) }
    const response = await fetch(url + path, request)
    const isJson = response.headers.get('content-type')?.includes('json')
    return { status: response.status, body: await (isJson ? response.json() : response.text()) }
  }
  return { ...agent, url, key, folder, api }
}
