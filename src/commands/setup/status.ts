/** `hercules-status.txt`: all that a Pi without a screen can tell its owner. It has no date, since the clock is not set yet. */
import { existsSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { syncPath } from '../../base/files.ts'
import { VERSION } from '../../base/package.ts'
import { overwrite } from './card.ts'

const RESULTS = {
  done: 'OK',
  invalid: 'NOT APPLIED. Nothing was changed, and any passwords are still in your file.',
  failed: 'NOT FINISHED. Your passwords may still be on this card. The Pi will try again at the next boot.',
}

export interface Status {
  readonly result: keyof typeof RESULTS
  readonly problems: readonly string[]
  /** How the Pi is set up now. */
  readonly facts: readonly string[]
  readonly notes: readonly string[]
}

export function describeStatus({ result, problems, facts, notes }: Status): string {
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [title, ...items.map(item => `- ${item}`)] : []
  const parts = [[`Result: ${RESULTS[result]}`], list('To fix:', problems), facts, list('Notes:', notes)]
  return parts.flatMap(lines => lines.join('\n') || []).join('\n\n')
}

export function writeStatus(path: string, status: Status, ownerKey: string | undefined): void {
  const advice = 'Whoever has this key controls the Pi. Copy it to a safe place, then delete this file.'
  const parts = [
    `Hercules Edge ${VERSION}`,
    describeStatus(status),
    ...(ownerKey ? [`Owner key: ${ownerKey}\n${advice}`] : []),
    'To find this Pi, run on a computer in the same network: hercules-edge discover',
    'This file is written before Wi-Fi connects. If the Pi is not listed, check the name and password, or try a cable.',
  ]
  // The mark and the line ends are for Notepad.
  if (!existsSync(path)) writeFileSync(path, '\r\n', { mode: 0o600 })
  overwrite(path, `\ufeff${parts.join('\n\n')}\n`)
  syncPath(dirname(path))
}
