/** The agent's variables: a file each, which systemd hands to the service. */
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs'
import { decodeText } from '../../base/text-file.ts'
import type { Machine } from './machine.ts'
import type { Settings } from './setup-file.ts'

const FOLDER = '/etc/hercules-edge/credentials'

export function storedVariables(machine: Machine | undefined): Settings {
  const names = machine?.has(FOLDER) ? readdirSync(machine.path(FOLDER)) : []
  return Object.fromEntries(
    names.filter(name => /^\w+$/.test(name)).map(name => [name, machine && storedVariable(machine, name)]),
  )
}

export function storedVariable(machine: Machine, name: string): string | undefined {
  const file = machine.path(`${FOLDER}/${name}`)
  return existsSync(file) ? decodeText(readFileSync(file), file).trim() : undefined
}

export function storeVariable(machine: Machine, name: string, value: string): void {
  machine.makeFolder(FOLDER, 0o700)
  machine.write(`${FOLDER}/${name}`, value, 0o600)
}

/** The key that a service made for itself. The folder is the service's, so root follows no link in it. */
export function keyMadeIn(machine: Machine, file: string): string | undefined {
  const isPlain = lstatSync(machine.path(file), { throwIfNoEntry: false })?.isFile()
  return (isPlain && machine.read(file)?.trim()) || undefined
}
