/**
 * Applies a set-up file. Each step is atomic and may be repeated, so a power cut only means another run.
 * Secrets are removed from the card only when they, and all that uses them, are on the disk.
 */
import { basename, dirname, join } from 'node:path'
import { MASK } from '../../base/profile/secrets.ts'
import { codeOf, messageOf } from '../../base/errors.ts'
import { applyBootConfig, bootConfigOf, missingOverlays } from './boot-config.ts'
import { overwrite, STATUS_FILE } from './card.ts'
import { storedVariables, storeVariable } from './variables.ts'
import { applyHostname, applySshKeys, applyTimezone, SSH_USER } from './host.ts'
import { SAVED } from './lines.ts'
import type { TargetPi } from './machine.ts'
import { type Applied, digestOf, readApplied, saveApplied } from './record.ts'
import type { SetupFile } from './setup-file.ts'
import { makeOwnerKey, type Status, tellOwner } from './status.ts'
import { applyCountry, applyWifi } from './wifi.ts'
import type { Loaded } from '../../host/profile.ts'
import { enableOnly, installProfile, nameAgent, parentOf } from './install-profile.ts'
import { type Chosen, installedProfile, planSetup, type SetupPlan } from './plan.ts'
import { SERVICES } from '../../cli/installed.ts'

const FIXES: Readonly<Record<string, string>> = {
  ENOSPC: 'Delete something from that partition.',
  EROFS: 'That partition is read-only. Check the card for errors on a computer.',
}

export function applySetup(file: SetupFile, machine: TargetPi): Promise<Status> {
  return new SetupSteps(file, machine).run()
}

class SetupSteps {
  readonly #file: SetupFile
  readonly #machine: TargetPi
  readonly #failures: string[] = []
  #applied: Applied
  #serviceIsStale = false

  constructor(file: SetupFile, machine: TargetPi) {
    this.#file = file
    this.#machine = machine
    this.#applied = readApplied(machine)
  }

  async run(): Promise<Status> {
    const [file, machine] = [this.#file, this.#machine]
    await this.#attempt('apply the file', async () => {
      const plan = await planSetup(file, machine)
      if (file.problems.length > 0) return
      await this.#setUpMachine()
      const loaded = await this.#setUpService(plan)
      if (this.#failures.length === 0) {
        await this.#attempt('remove the applied secrets from the card', () => this.#removeSecrets(plan))
      }
      // This step comes last because it needs room on the card, and a full card must still lose its secrets.
      if (loaded) await this.#attempt('write the boot configuration', () => this.#configureBoot(loaded))
    })
    // Whatever else went wrong, the agent is about to start and its owner needs a way in.
    await this.#attempt('make an owner key', () => {
      if (file.settings.HERCULES_API_KEY === undefined) makeOwnerKey(machine, this.#applied.role)
    })
    if (this.#serviceIsStale)
      machine.tryToRun('systemctl', '--no-block', 'restart', SERVICES[this.#applied.role].unit)
    const statusFile = join(dirname(file.path), STATUS_FILE)
    await this.#attempt(`write ${STATUS_FILE}`, () => tellOwner(machine, statusFile, this.#status()))
    return this.#status()
  }

  /** A step that fails does not stop the next: Wi-Fi and SSH are how the owner would get in to mend it. */
  async #setUpMachine(): Promise<void> {
    const machine = this.#machine
    const { settings, masked } = this.#file
    await this.#ifChanged('WIFI_COUNTRY', country => applyCountry(machine, country))
    if (this.#isNew('WIFI_SSID') || this.#isNew('WIFI_PASSWORD')) {
      await this.#attempt('set up Wi-Fi', () => {
        applyWifi(machine, settings)
        this.#record({}, { WIFI_SSID: masked.WIFI_SSID, WIFI_PASSWORD: masked.WIFI_PASSWORD })
      })
    }
    await this.#ifChanged('HOSTNAME', name => applyHostname(machine, name))
    await this.#ifChanged('TIMEZONE', zone => applyTimezone(machine, zone))
    // The language is only recorded here. It goes into the profile together with the agent's name.
    await this.#ifChanged('LANGUAGE', () => {})
    await this.#ifChanged('SSH_KEY', keys => applySshKeys(machine, keys, this.#applied.settings.SSH_KEY))
  }

  /** Resolves to the profile that the service will run, unless that is broken. */
  async #setUpService({ variables, chosen }: SetupPlan): Promise<Loaded | undefined> {
    const machine = this.#machine
    for (const [name, value] of Object.entries(variables).filter(([name]) =>
      this.#isNew(name.toUpperCase()),
    )) {
      storeVariable(machine, name, value)
      this.#record({}, { [name.toUpperCase()]: this.#file.masked[name.toUpperCase()] })
      this.#serviceIsStale = true
    }
    await this.#attempt('apply PROFILE', () => this.#switchProfile(chosen))
    const { role, settings, named } = this.#applied
    const { profile } = SERVICES[role]
    const env = storedVariables(machine)
    const loaded = await installedProfile(machine, role, env)
    if (!loaded) {
      const fix = 'Run hercules-edge check on it, or choose another PROFILE.'
      this.#file.notes.push(
        `${profile} on the Pi has a mistake, so it and config.txt were left alone. ${fix}`,
      )
      return undefined
    }
    const before = machine.read(profile)
    const wanted = { name: settings.HOSTNAME, timezone: settings.TIMEZONE, language: settings.LANGUAGE }
    this.#file.notes.push(
      ...(await nameAgent(machine, role, { agent: loaded.profile.agent, wanted, named }, env)),
    )
    this.#record({ named: wanted })
    this.#serviceIsStale ||= machine.read(profile) !== before
    return loaded
  }

  async #switchProfile(chosen: Chosen | undefined): Promise<void> {
    const parent = chosen && parentOf(chosen)
    if (parent === this.#applied.parent) return
    if (chosen) {
      await installProfile(this.#machine, chosen)
      enableOnly(this.#machine, chosen.role)
      this.#serviceIsStale = true
    }
    this.#record({ parent, role: chosen?.role ?? this.#applied.role })
  }

  #configureBoot(loaded: Loaded): void {
    const { notes } = this.#file
    const boot = bootConfigOf(loaded, notes)
    if (applyBootConfig(this.#machine, boot)) {
      notes.push(
        'The boot configuration changed, which takes one reboot. At power-on the Pi does that by itself.',
      )
    }
    for (const name of missingOverlays(this.#machine, boot)) {
      notes.push(`This card has no overlays/${name}.dtbo, so the devices that need it will not work.`)
    }
  }

  #removeSecrets({ chosen }: SetupPlan): void {
    const { path, text, withoutSecrets } = this.#file
    const others = this.#applied.files.filter(([name]) => name !== basename(path))
    this.#record({ files: [...others, [basename(path), digestOf(withoutSecrets)]] })
    for (const file of chosen?.files ?? []) {
      if (Object.keys(file.variables).length > 0) overwrite(join(dirname(path), file.name), file.text)
    }
    if (withoutSecrets !== text) overwrite(path, withoutSecrets)
  }

  /** Whether a setting has changed. Secrets are not recorded, so one written on the card is always new. */
  #isNew(key: string): boolean {
    const [value, shown] = [this.#file.settings[key], this.#file.masked[key]]
    return value !== undefined && value !== SAVED && (shown === MASK || value !== this.#applied.settings[key])
  }

  async #ifChanged(key: string, step: (value: string) => void): Promise<void> {
    const value = this.#file.settings[key]
    if (value === undefined || !this.#isNew(key)) return
    await this.#attempt(`apply ${key}`, () => {
      step(value)
      this.#record({}, { [key]: value })
    })
  }

  #record(change: Partial<Applied>, settings: Applied['settings'] = {}): void {
    const applied = { ...this.#applied, ...change, settings: { ...this.#applied.settings, ...settings } }
    saveApplied(this.#machine, applied)
    this.#applied = applied
  }

  async #attempt(what: string, step: () => unknown): Promise<void> {
    try {
      await step()
    } catch (error) {
      const fix = FIXES[codeOf(error) ?? ''] ?? ''
      this.#failures.push(`Could not ${what}: ${messageOf(error).replace(/\.$/, '')}. ${fix}`.trim())
    }
  }

  #status(): Status {
    const { problems, notes } = this.#file
    const result = problems.length > 0 ? 'invalid' : this.#failures.length > 0 ? 'failed' : 'done'
    const facts = result === 'done' ? factsOf(this.#file) : []
    return { result, problems: [...problems, ...this.#failures], facts, notes }
  }
}

function factsOf({ isBlank, path, masked }: SetupFile): string[] {
  if (isBlank) return [`${basename(path)} sets nothing, so the Pi keeps its settings.`]
  return Object.entries(masked).map(([key, value]) => {
    if (key === 'SSH_KEY') return `${key}: log in as the user ${SSH_USER}`
    return `${key}: ${value === MASK ? 'stored on the Pi, and removed from this card' : value}`
  })
}
