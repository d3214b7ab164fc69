/** The machine's name, time zone and login. */
import { renameSync, symlinkSync } from 'node:fs'
import { syncPath } from '../../base/files.ts'
import type { TargetPi } from './machine.ts'

export const SSH_USER = 'hercules'
const HOME = `/home/${SSH_USER}`

export function applyHostname(machine: TargetPi, name: string): void {
  const hosts = (machine.read('/etc/hosts') ?? '127.0.0.1\tlocalhost').split('\n')
  const others = hosts.filter(line => !/^127\.0\.1\.1\s/.test(line)).join('\n')
  machine.write('/etc/hosts', `${others.trimEnd()}\n127.0.1.1\t${name}\n`)
  machine.write('/etc/hostname', `${name}\n`)
  machine.tryToRun('hostname', name)
}

export function applyTimezone(machine: TargetPi, zone: string): void {
  machine.makeFolder('/etc')
  machine.remove('/etc/localtime.new')
  symlinkSync(`/usr/share/zoneinfo/${zone}`, machine.path('/etc/localtime.new'))
  renameSync(machine.path('/etc/localtime.new'), machine.path('/etc/localtime'))
  syncPath(machine.path('/etc'))
  machine.edit('/etc/timezone', () => `${zone}\n`)
}

/** Replaces the keys that an earlier file gave, and keeps those that were added on the machine. */
export function applySshKeys(machine: TargetPi, keys: string, earlier = ''): void {
  const users = machine.read('/etc/passwd')?.split('\n') ?? []
  if (!users.some(user => user.startsWith(`${SSH_USER}:`))) {
    // The password `*` matches nothing, yet sshd does not treat the account as locked.
    machine.run('useradd', '--create-home', '--shell', '/bin/bash', '--password', '*', SSH_USER)
  }
  const file = `${HOME}/.ssh/authorized_keys`
  const kept = (machine.read(file) ?? '').split('\n').filter(key => key && !earlier.split('\n').includes(key))
  machine.makeFolder(`${HOME}/.ssh`, 0o700)
  machine.write(file, `${[...new Set([...kept, ...keys.split('\n')])].join('\n')}\n`, 0o600)
  machine.run('chown', '--no-dereference', `${SSH_USER}:`, HOME, `${HOME}/.ssh`, file)
  machine.write('/etc/sudoers.d/hercules-edge-setup', `${SSH_USER} ALL=(ALL:ALL) NOPASSWD: ALL\n`, 0o440)
  machine.run('ssh-keygen', '-A')
  machine.run('systemctl', 'enable', 'ssh.service')
  machine.run('sync')
  machine.tryToRun('systemctl', '--no-block', 'start', 'ssh.service')
}
