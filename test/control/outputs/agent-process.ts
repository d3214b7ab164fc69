import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { CLI } from '../../support/process.ts'
import { OWNER_KEY } from '../../support/rig.ts'

const [, ...COMMAND] = CLI
const env = { PATH: process.env.PATH, HERCULES_API_KEY: OWNER_KEY }

/** The real command, simulated and on loopback. `through` is a command to run it with. */
export async function startProcess(t, profile, folder, through = []) {
  const run = ['run', profile, '--simulate', '--host', '127.0.0.1', '--port', '0', '--data', folder]
  const [program, ...args] = [...through, process.execPath, ...COMMAND, ...run]
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(child, 'exit')
  const end = signal => child.kill(signal) && exited.then(([status]) => status)
  t.teardown(() => end('SIGKILL'))
  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', line => JSON.parse(line).url && resolve(JSON.parse(line).url))
    void exited.then(([status]) => reject(new Error(`The agent exited with ${status}.`)))
  })
  async function api(method, path, body) {
    const headers = { 'x-api-key': OWNER_KEY, ...(body && { 'content-type': 'application/json' }) }
    return (await fetch(url + path, { method, headers, ...(body && { body: JSON.stringify(body) }) })).json()
  }
  return { api, end, pid: child.pid, signal: name => child.kill(name), keeper: () => keeperOf(child.pid) }
}

/** The process id of the keeper that a process has started, if one is running. */
export function keeperOf(parent) {
  const found = spawnSync('pgrep', ['-P', parent, '-f', '^hercules-keeper'], { encoding: 'utf8' })
  if (found.error) throw found.error
  return Number(found.stdout) || undefined
}

/** Resolves to the first truthy answer. */
export async function until(ask, ms = 10_000) {
  for (const end = performance.now() + ms; performance.now() < end; await sleep(10)) {
    const answer = await ask()
    if (answer) return answer
  }
  throw new Error(`Never true: ${ask}`)
}

export function safeState(profile, folder) {
  const args = [...COMMAND, 'safe-state', profile, '--simulate', '--data', folder]
  return new Promise(resolve => {
    execFile(process.execPath, args, { env }, (error, out, err) =>
      resolve({ status: error?.code ?? 0, out, err }),
    )
  })
}
