/** Under sudo, the Debian package's command acts for the service: on its data, with its profile and credentials. */
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Environment } from '../base/profile/environment.ts'
import { packagePath } from '../base/package.ts'

const USER = 'hercules-edge'

/** The two services that the package installs. `builtIn` is the profile that each runs until it is given one. */
export const SERVICES = {
  agent: {
    unit: 'hercules-edge.service',
    folder: '/var/lib/hercules-edge',
    profile: '/etc/hercules-edge/profile.yaml',
    builtIn: 'empty',
  },
  hub: {
    unit: 'hercules-edge-hub.service',
    folder: '/var/lib/hercules-edge-hub',
    profile: '/etc/hercules-edge/hub.yaml',
    builtIn: 'hub',
  },
}

export type Role = keyof typeof SERVICES

export const SERVICE_CREDENTIALS = '/etc/hercules-edge/credentials'

/** These commands keep running as root, since the file that they read or write may be anywhere. */
const COPY_DATA = ['backup', 'restore', 'report']
const EXAMINE = ['doctor', 'safe-state']
const READ_PROFILE = [...EXAMINE, 'check', 'check-model', 'simulate']

export function isInstalled(): boolean {
  return packagePath('package.json') === '/usr/lib/hercules-edge/package.json'
}

/** Lists the services that this process may act for, starting with the one that is enabled at boot. */
export function services(): (typeof SERVICES)[Role][] {
  if (process.geteuid?.() !== 0 || !isInstalled()) return []
  const { agent, hub } = SERVICES
  return existsSync(enablingLink('hub')) && !existsSync(enablingLink('agent')) ? [hub, agent] : [agent, hub]
}

/** The link that makes systemd start a service at boot. */
export function enablingLink(role: Role): string {
  return `/etc/systemd/system/multi-user.target.wants/${SERVICES[role].unit}`
}

export function isServiceFolder(folder: string): boolean {
  return services().some(service => service.folder === folder)
}

/** Gives a command the service's environment. `run` does not get it, since it starts a separate agent. */
export function actForService(command: string, args: readonly string[]): void {
  const [service] = services()
  if (!service) return
  if (READ_PROFILE.includes(command)) process.env.CREDENTIALS_DIRECTORY ??= SERVICE_CREDENTIALS
  if ([...COPY_DATA, ...EXAMINE].includes(command) && !args.includes('--simulate'))
    process.env.STATE_DIRECTORY ??= service.folder
  if (COPY_DATA.includes(command)) process.on('exit', handBackFiles)
}

/**
 * Runs a command again as the service's user, and returns its exit status. That user's permissions then
 * apply, and none of its files is run as root. It uses setpriv, as Debian's Node refuses `process.setuid`.
 */
export function runAsServiceUser(args: readonly string[], env: Environment): number {
  const user = ['--reuid', USER, '--regid', USER, '--init-groups']
  const { status, error } = spawnSync('setpriv', [...user, '/usr/bin/hercules-edge', ...args], {
    // That user cannot read the credentials' folder, and `env` already has what is in it.
    env: { ...env, CREDENTIALS_DIRECTORY: undefined },
    stdio: 'inherit',
  })
  if (error) throw error
  return status ?? 1
}

function handBackFiles(): void {
  const folders = [SERVICES.agent.folder, SERVICES.hub.folder].filter(existsSync)
  // The result is ignored: chown fails if the service deletes a file meanwhile, and each start repeats it.
  if (folders.length > 0) spawnSync('chown', ['-R', '--from=root', `${USER}:`, ...folders])
}
