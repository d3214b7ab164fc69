import { mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { dataHome } from '../access/data-folder.ts'
import type { Card } from '../access/identity/card.ts'
import { HerculesError } from '../base/errors.ts'
import { readIfThere, writeWhole } from '../base/files.ts'
import { printError } from './terminal.ts'

/**
 * Remembers who answered at an address the first time, as ssh does, and throws if it is someone else now.
 * `expected` is a fingerprint, or its start, that the owner has read on the agent: it replaces the pin.
 */
export function checkPin(address: string, { id, fingerprint }: Card, expected: string | undefined): void {
  const file = join(dataHome(process.env), 'known-agents')
  const lines = readIfThere(file)?.split(/\r?\n/).filter(Boolean) ?? []
  const isThis = (line: string): boolean => line.startsWith(`${address} `)
  const pinned = lines.find(isThis)?.split(' ')[1]
  if (!fingerprint.startsWith(expected ?? pinned ?? '')) {
    const fix =
      'If you replaced its card, run `hercules-edge peers` on it and give its fingerprint with --fingerprint.'
    throw new HerculesError(
      'WRONG_IDENTITY',
      `What answers at ${address} has the fingerprint ${fingerprint}, not ${expected ?? pinned}. No key was sent. ${fix}`,
    )
  }
  if (pinned === fingerprint) return
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  writeWhole(
    file,
    `${[...lines.filter(line => !isThis(line)), `${address} ${fingerprint} ${id}`].join('\n')}\n`,
  )
  printError(`Pinned ${id} at ${address}, fingerprint ${fingerprint}.`)
}
