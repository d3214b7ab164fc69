/** Records the last file's values. Only changed ones are applied, so later edits on the Pi are kept. */
import { createHash } from 'node:crypto'
import * as v from 'valibot'
import type { TargetPi } from './machine.ts'
import { enablingLink } from '../../cli/installed.ts'

export const STATE_FOLDER = '/var/lib/hercules-edge-setup'
const FILE = `${STATE_FOLDER}/applied.json`

const RECORD = v.object({
  role: v.picklist(['agent', 'hub']),
  /** What the installed profile extends, while `PROFILE` is filled in. */
  parent: v.optional(v.string()),
  /** What was last written into the profile's `agent` section. */
  named: v.object(v.entriesFromList(['name', 'timezone', 'language'], v.optional(v.string()))),
  /** The settings that were applied, with secrets masked. */
  settings: v.record(v.string(), v.optional(v.string())),
  /** The digest of each set-up file that has been applied, by name. The last is the latest. */
  files: v.array(v.tuple([v.string(), v.string()])),
})

export type Applied = v.InferOutput<typeof RECORD>

export function readApplied(machine: TargetPi | undefined): Applied {
  const stored = v.safeParse(v.pipe(v.string(), v.parseJson(), RECORD), machine?.read(FILE))
  const isHub = machine?.has(enablingLink('hub'))
  return stored.success
    ? stored.output
    : { role: isHub ? 'hub' : 'agent', named: {}, settings: {}, files: [] }
}

export function saveApplied(machine: TargetPi, applied: Applied): void {
  machine.makeFolder(STATE_FOLDER, 0o700)
  machine.write(FILE, JSON.stringify(applied), 0o600)
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12)
}
