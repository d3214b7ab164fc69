import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { applySetup } from '../../../src/commands/setup/apply.ts'
import { findSetupFile } from '../../../src/commands/setup/card.ts'
import { packagePath } from '../../../src/base/package.ts'
import { storedVariables } from '../../../src/commands/setup/variables.ts'
import { TargetPi } from '../../../src/commands/setup/machine.ts'
import { readApplied } from '../../../src/commands/setup/record.ts'
import { scratchFolder } from '../../support/storage.ts'

export const TEMPLATE = readFileSync(packagePath('pi-image/hercules-setup.txt'), 'utf8')
export const SETUP = '/boot/firmware/hercules-setup.txt'
export const STATUS = '/boot/firmware/hercules-status.txt'
export const CONFIG = '/boot/firmware/config.txt'
export const PROFILE = '/etc/hercules-edge/profile.yaml'
export const KEYFILE = '/etc/NetworkManager/system-connections/hercules-edge.nmconnection'
export const MESH_KEY = 'the-mesh-key-of-the-set-up-file-tests'

export function sshKey(fill) {
  const blob = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), Buffer.alloc(32, fill)])
  return `ssh-ed25519 ${blob.toString('base64')} me@laptop`
}

/** A freshly flashed card as a folder. Programs are noted in `ran`, and fail if they are in `failing`. */
export function flash(files = {}, root = scratchFolder()) {
  const pi = {
    root,
    ran: [],
    failing: [],
    machine: new TargetPi(root, (...command) => {
      if (pi.failing.includes(command[0])) throw new Error(`${command[0]} failed`)
      pi.ran.push(command.join(' '))
    }),
    read: path => pi.machine.read(path),
    write(path, content) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), content)
    },
    edit: (path, from, to) => pi.write(path, pi.read(path).replace(from, to)),
    variables: () => storedVariables(pi.machine),
    profile: async (path = PROFILE) => (await loadAgentProfile(join(root, path), pi.variables())).profile,
    /** The text of each file under a folder. */
    files: (folder = '/') =>
      Object.fromEntries(
        readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
          .filter(name => !name.includes('localtime') && statSync(join(root, folder, name)).isFile())
          .map(name => [name, pi.read(join(folder, name))]),
      ),
    boot() {
      pi.ran.length = 0
      return applySetup(findSetupFile(join(root, '/boot/firmware'), readApplied(pi.machine)), pi.machine)
    },
  }
  const image = { [CONFIG]: 'arm_64bit=1\n[pi4]\narm_boost=1\n', [SETUP]: TEMPLATE }
  for (const [path, content] of Object.entries({ ...(pi.read(CONFIG) ? {} : image), ...files }))
    pi.write(path, content)
  return pi
}
