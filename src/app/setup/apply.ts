/**
 * Applies a set-up file. Each step is whole or not done, and may be repeated, so a power cut only means another run.
 * The card loses its secrets last, when everything else is on the disk.
 */
import { randomBytes } from 'node:crypto'
import { basename, dirname, join } from 'node:path'
import { codeOf, messageOf } from '../../runtime/errors.ts'
import { readIfThere } from '../../runtime/files.ts'
import { applyBootConfig, missingOverlays } from '../../system/setup/boot-config.ts'
import { overwrite, STATUS_FILE } from '../../system/setup/card.ts'
import { keyMadeIn, storedVariables, storeVariable } from '../../system/setup/credentials.ts'
import { applyHostname, applySshKeys, applyTimezone, SSH_USER } from '../../system/setup/host.ts'
import type { Machine } from '../../system/setup/machine.ts'
import {
  digestOf,
  readApplied,
  type Role,
  ROLES,
  saveApplied,
  STATE_FOLDER,
} from '../../system/setup/record.ts'
import type { Settings, SetupFile } from '../../system/setup/setup-file.ts'
import { type Status, writeStatus } from '../../system/setup/status.ts'
import { applyCountry, applyWifi } from '../../system/setup/wifi.ts'
import { OWNER_KEY_FILE } from '../data-folder.ts'
import { bootConfigOf } from './boot-lines.ts'
import { installProfile, nameAgent, parentOf } from './install-profile.ts'
import { installedProfile, type Plan, planSetup } from './plan.ts'

/** There while a key that we made has yet to reach the status file. */
const KEY_UNTOLD = `${STATE_FOLDER}/key-untold`

const FIXES: Readonly<Record<string, string>> = {
  ENOSPC: 'Delete something from that partition.',
  EROFS: 'That partition is read-only. Check the card for errors on a computer.',
}

export async function applySetup(file: SetupFile, machine: Machine): Promise<Status> {
  const failures: string[] = []
  const attempt: Attempt = async (what, step) => {
    try {
      await step()
    } catch (error) {
      failures.push(`Could not ${what}: ${messageOf(error)}. ${FIXES[codeOf(error) ?? ''] ?? ''}`.trim())
    }
  }
  await attempt('apply the file', async () => {
    const plan = await planSetup(file, machine)
    if (file.problems.length > 0) return
    const finish = await applyPlan(plan, machine, attempt)
    if (failures.length === 0) await finish()
  })
  const status = (): Status => ({
    result: file.problems.length > 0 ? 'invalid' : failures.length > 0 ? 'failed' : 'done',
    problems: [...file.problems, ...failures],
    facts: file.problems.length + failures.length > 0 ? [] : factsOf(file),
    notes: file.notes,
  })
  await attempt('make an owner key', () => makeOwnerKey(machine, file.settings))
  await attempt(`write ${STATUS_FILE}`, () => tell(machine, join(dirname(file.path), STATUS_FILE), status()))
  return status()
}

type Attempt = (what: string, step: () => unknown) => Promise<void>

/** A step that fails does not stop the others: Wi-Fi and SSH are how the owner would get in to mend it. */
async function applyPlan(plan: Plan, machine: Machine, attempt: Attempt): Promise<() => Promise<void>> {
  const { file, applied, chosen } = plan
  const now: Settings = { ...file.masked, PROFILE: chosen && parentOf(chosen) }
  const role = chosen?.role ?? applied.role
  const ifChanged = (key: string, step: (value: string) => unknown): Promise<void> => {
    const value = now[key]
    return attempt(
      `apply ${key}`,
      () => value !== undefined && value !== applied.settings[key] && step(value),
    )
  }
  await ifChanged('WIFI_COUNTRY', country => applyCountry(machine, country))
  await attempt('set up Wi-Fi', () => applyWifi(machine, file.settings))
  await ifChanged('HOSTNAME', name => applyHostname(machine, name))
  await ifChanged('TIMEZONE', zone => applyTimezone(machine, zone))
  await ifChanged('SSH_KEY', keys => applySshKeys(machine, keys, applied.settings.SSH_KEY))

  const service = (): string => JSON.stringify([machine.read(ROLES[role].profile), storedVariables(machine)])
  const before = service()
  const secrets = chosen?.files.flatMap(({ variables }) => Object.entries(variables)) ?? []
  for (const [name, value] of [...Object.entries(plan.variables), ...secrets])
    storeVariable(machine, name, value)
  makeOwnerKey(machine, file.settings, role)
  const env = storedVariables(machine)
  await ifChanged('PROFILE', async () => {
    if (chosen) await installProfile(machine, chosen, env)
    enableOnly(machine, role)
  })
  const loaded = await installedProfile(machine, role, env)
  const settings = {
    ...now,
    HOSTNAME: now.HOSTNAME ?? applied.settings.HOSTNAME,
    TIMEZONE: now.TIMEZONE ?? applied.settings.TIMEZONE,
  }
  if (loaded) {
    await nameAgent(machine, role, { now: settings, before: applied.settings }, env)
    const boot = bootConfigOf(loaded, file.notes)
    await attempt('write the boot configuration', () => {
      if (applyBootConfig(machine, boot))
        file.notes.push(
          'The boot configuration changed, which takes one reboot. At power-on the Pi does that by itself.',
        )
    })
    for (const name of missingOverlays(machine, boot))
      file.notes.push(`This card has no overlays/${name}.dtbo, so the devices that need it will not work.`)
  } else {
    const { profile } = ROLES[role]
    file.notes.push(
      `${profile} on the Pi has a mistake, so it and config.txt were left alone. Run hercules-edge check on it, or choose another PROFILE.`,
    )
  }
  if (role !== applied.role || service() !== before)
    machine.tryToRun('systemctl', '--no-block', 'restart', ROLES[role].unit)

  return async () => {
    const [name, text] = [basename(file.path), file.withoutSecrets]
    const files = applied.files.filter(([other]) => other !== name)
    machine.run('sync')
    saveApplied(machine, { role, settings, files: [...files, [name, digestOf(text)]] })
    await attempt('remove the secrets from the card, though they are applied', () => {
      for (const { name, text, variables } of chosen?.files ?? []) {
        if (Object.keys(variables).length > 0) overwrite(join(dirname(file.path), name), text)
      }
      if (text !== file.text) overwrite(file.path, text)
    })
  }
}

function enableOnly(machine: Machine, role: Role): void {
  const other = ROLES[role === 'hub' ? 'agent' : 'hub'].unit
  machine.run('systemctl', 'enable', '--no-reload', ROLES[role].unit)
  machine.run('systemctl', 'disable', '--no-reload', other)
  machine.tryToRun('systemctl', '--no-block', 'stop', other)
}

/** If the service has already made itself a key, that one stays. */
function makeOwnerKey(machine: Machine, settings: Settings, role = readApplied(machine).role): void {
  if (settings.HERCULES_API_KEY ?? storedVariables(machine).HERCULES_API_KEY) return
  machine.makeFolder(STATE_FOLDER, 0o700)
  machine.write(KEY_UNTOLD, '')
  const made = keyMadeIn(machine, `${ROLES[role].data}/${OWNER_KEY_FILE}`)
  storeVariable(machine, 'HERCULES_API_KEY', made ?? randomBytes(24).toString('hex'))
}

/** A key that we made stays in the status file until its owner deletes it from there. */
function tell(machine: Machine, path: string, status: Status): void {
  const key = storedVariables(machine).HERCULES_API_KEY
  const isShown = machine.has(KEY_UNTOLD) || readIfThere(path)?.includes(`Owner key: ${key}\r`)
  writeStatus(path, status, isShown ? key : undefined)
  machine.remove(KEY_UNTOLD)
}

function factsOf(file: SetupFile): string[] {
  if (file.isBlank) return [`Nothing is filled in in ${basename(file.path)}, so the Pi keeps its settings.`]
  const shown = ([key, value = '']: [string, string | undefined]): string => {
    if (key === 'SSH_KEY') return `${key}: log in as the user ${SSH_USER}`
    return `${key}: ${value === '***' ? 'stored on the Pi, and removed from this card' : value}`
  }
  return Object.entries(file.masked).map(shown)
}
