/** The two kinds of file that `init` writes. */
import { readFileSync } from 'node:fs'
import { stringify } from 'yaml'
import { packagePath } from '../../base/package.ts'
import { readLines, withValues } from './lines.ts'
import type { Settings } from './setup-file.ts'
import type { Applied } from './record.ts'

const WHAT_NEXT = `
# Whatever you write here is merged into the profile above, and null removes a key.
# \`hercules-edge check FILE --json\` shows the result. For example:
#
# devices:
#   door: { driver: gpio-input, gpio: 26, pull: up, names: [door] }
# rules:
#   door-open: { when: door == on, for: 2m, then: [{ alert: The door is still open }] }
`

/** The card's own template, filled in, with the line ends of Windows. */
export function draftSetupFile(settings: Settings): string {
  const template = readFileSync(packagePath('pi-image/hercules-setup.txt'), 'utf8').replaceAll('\r', '')
  const values = readLines(template).entries.map(entry => [entry, settings[entry.key] ?? ''] as const)
  return withValues(template, new Map(values)).replaceAll('\n', '\r\n')
}

export function draftProfile(parent: string, { name, ...agent }: Applied['named']): string {
  // A profile would take a lone dollar sign for the start of a variable.
  return stringify({ extends: parent, agent: { name: name?.replaceAll('$', '$$$$'), ...agent } }) + WHAT_NEXT
}
