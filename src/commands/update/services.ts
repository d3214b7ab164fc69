import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { AGENT_PORT, HEALTH_PATH, HUB_PORT } from '../../base/protocol/manifest.ts'
import { sleep, withTimeout } from '../../base/clock.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { readIfThere } from '../../base/files.ts'
import { httpRequest } from '../../base/http-client.ts'
import type { Machine } from './machine.ts'
import { type Role, SERVICES } from '../../cli/installed.ts'

export const ROLES = ['agent', 'hub'] as const
const PORTS = { agent: AGENT_PORT, hub: HUB_PORT }

/** The trial outlasts both the watchdog's period and the store's wait before its first write. */
export const TRIAL_MS = 75 * SECOND
const FIRST_ANSWER_MS = 5 * MINUTE
const ANSWER_MS = MINUTE
const POLL_MS = 5 * SECOND

export function folderOf({ root }: Machine, role: Role): string {
  return join(root, SERVICES[role].folder)
}

/** Lists running services, including one that is failing and restarting, but not one the owner stopped. */
export async function runningServices(machine: Machine): Promise<Role[]> {
  const running: Role[] = []
  for (const role of ROLES) {
    if (!['inactive', 'failed'].includes(await property(machine, role, 'ActiveState'))) running.push(role)
  }
  return running
}

export async function systemctl(machine: Machine, verb: string[], roles: readonly Role[]): Promise<void> {
  if (roles.length > 0) await machine.run('systemctl', ...verb, ...roles.map(role => SERVICES[role].unit))
}

/** Each service must start and answer that all is well, then go on doing so as one process for `trialMs`. */
export async function startAndWatch(
  machine: Machine,
  roles: readonly Role[],
  trialMs: number,
): Promise<void> {
  const { clock } = machine
  const processes = new Map<Role, string>()
  for (const role of roles) {
    await systemctl(machine, ['start'], [role]).catch(() => {
      throw unhealthy(role, 'did not start')
    })
    processes.set(role, await property(machine, role, 'MainPID'))
  }
  const watch = async (role: Role, pid: string, patienceMs: number): Promise<void> => {
    for (const deadline = clock.monotonic() + patienceMs; ; await sleep(clock, POLL_MS)) {
      const trouble = await troubleOf(machine, role, pid)
      if (pid === '0' || (await property(machine, role, 'MainPID')) !== pid) {
        throw unhealthy(role, 'did not stay up')
      }
      if (!trouble) return
      if (clock.monotonic() >= deadline) throw unhealthy(role, trouble)
    }
  }
  for (const [role, pid] of processes) await watch(role, pid, FIRST_ANSWER_MS)
  for (const end = clock.monotonic() + trialMs; roles.length > 0 && clock.monotonic() < end;) {
    await sleep(clock, POLL_MS)
    for (const [role, pid] of processes) await watch(role, pid, 0)
  }
}

async function troubleOf(machine: Machine, role: Role, pid: string): Promise<string | undefined> {
  try {
    const url = originOf(machine, role, pid) + HEALTH_PATH
    const reply = await withTimeout(machine.clock, ANSWER_MS, signal => httpRequest(url, { signal }))
    if (reply.status !== 200) return `answers with HTTP ${reply.status}`
    return (JSON.parse(reply.body) as { status?: unknown }).status === 'ok'
      ? undefined
      : 'is degraded: it cannot save its data, or a part of it has not started'
  } catch (error) {
    return `does not answer (${messageOf(error)})`
  }
}

/** Reads the service's address from its command line, since the owner may have changed it. */
function originOf({ root }: Machine, role: Role, pid: string): string {
  const args = readIfThere(join(root, 'proc', pid, 'cmdline'))?.split('\0') ?? []
  const options = { host: { type: 'string' }, port: { type: 'string' } } as const
  const { host = '::', port = PORTS[role] } = parseArgs({ args, options, strict: false }).values
  const address = ['::', '0.0.0.0', 'localhost'].includes(String(host)) ? '127.0.0.1' : String(host)
  return `http://${address.includes(':') ? `[${address}]` : address}:${port}`
}

async function property({ run }: Machine, role: Role, name: string): Promise<string> {
  return (await run('systemctl', 'show', '--value', `--property=${name}`, SERVICES[role].unit)).trim()
}

function unhealthy(role: Role, what: string): HerculesError {
  return new HerculesError('UNHEALTHY', `The ${role} ${what}. See "journalctl -u ${SERVICES[role].unit}".`)
}
