import { rmSync } from 'node:fs'
import { sleep } from '../../base/clock.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import type { Machine } from './machine.ts'

export const PACKAGE = 'hercules-edge'

const LOCK_WAIT_MS = 10 * MINUTE
const LOCK_RETRY_MS = 5 * SECOND

/** A control file's fields by name. A value keeps its continuation lines. */
export type Control = ReadonlyMap<string, string>

export function parseControl(text: string): Control {
  const fields = text.matchAll(/^([\w-]+):[ \t]*(.*(?:\n[ \t].*)*)/gm)
  return new Map([...fields].map(([, name = '', value = '']) => [name, value]))
}

export function query({ run, root }: Machine, ...args: string[]): Promise<string> {
  return run('dpkg-query', `--root=${root}`, ...args)
}

export async function installedPackage(machine: Machine): Promise<{ control: Control; version: string }> {
  const control = parseControl(await query(machine, '--status', PACKAGE).catch(() => ''))
  const [status, version] = [control.get('Status'), control.get('Version')]
  if (version && status?.endsWith(' ok installed')) return { control, version }
  const message = version
    ? `dpkg has not finished with ${PACKAGE} (${status}). Run "sudo apt --fix-broken install" first.`
    : `The Debian package ${PACKAGE} is not installed. Use "sudo apt install ./FILE", or npm if that installed it.`
  throw new HerculesError('NOT_INSTALLED', message)
}

export function versionsAre({ run }: Machine, a: string, relation: string, b: string): Promise<boolean> {
  return run('dpkg', '--compare-versions', '--', a, relation, b).then(
    () => true,
    () => false,
  )
}

/** Takes dpkg's lock and changes nothing, so that the wait for a running apt comes before the services stop. */
export function waitForDpkg(machine: Machine): Promise<void> {
  return change(machine, '--set-selections')
}

/** Configuration that the owner has edited is kept. */
export async function install(machine: Machine, file: string, ...options: string[]): Promise<void> {
  await change(machine, '--force-confdef,confold,downgrade', ...options, '--install', file)
  // dpkg syncs the files that it unpacks, but not what the package's scripts write.
  await machine.run('sync')
}

/** Installs over a version in any state, without running that version's scripts, which may fail or hang. */
export async function reinstall(machine: Machine, file: string): Promise<void> {
  await waitForDpkg(machine)
  for (const script of ['prerm', 'postrm']) {
    const path = (await query(machine, '--control-path', PACKAGE, script)).trim()
    if (path) rmSync(path, { force: true })
  }
  await install(machine, file, '--force-depends')
}

async function change(machine: Machine, ...args: string[]): Promise<void> {
  const { run, root, clock } = machine
  const deadline = clock.monotonic() + LOCK_WAIT_MS
  for (let attempt = 1; ; attempt++) {
    try {
      await run('dpkg', `--root=${root}`, ...args)
      return
    } catch (error) {
      if (!messageOf(error).includes('locked by another process') || clock.monotonic() > deadline) throw error
      if (attempt === 1) machine.say('Waiting for another program to finish installing packages.')
      await sleep(clock, LOCK_RETRY_MS)
    }
  }
}

interface Relation {
  readonly name: string
  readonly operator: string | undefined
  readonly version: string | undefined
}

/** dpkg itself finds unmet dependencies only after it has replaced the files. */
export async function unmetDependencies(machine: Machine, control: Control): Promise<string[]> {
  const present = await presentPackages(machine)
  const isMet = async (need: string): Promise<boolean> => {
    for (const { name, operator, version } of need.split('|').map(relationOf)) {
      for (const found of present.filter(other => other.name === name)) {
        if (!operator || !version) return true
        if (found.version && (await versionsAre(machine, found.version, operator, version))) return true
      }
    }
    return false
  }
  const unmet: string[] = []
  for (const need of ['Pre-Depends', 'Depends'].flatMap(field => itemsOf(control.get(field)))) {
    if (!(await isMet(need))) unmet.push(need)
  }
  return unmet
}

/** Every installed package, and every name that one provides. */
async function presentPackages(machine: Machine): Promise<Relation[]> {
  const format = '${db:Status-Status}\t${Package} (= ${Version}), ${Provides}\n'
  const rows = (await query(machine, '--show', `--showformat=${format}`)).split('\n')
  return rows
    .filter(row => /^(installed|triggers-\w+)\t/.test(row))
    .flatMap(row => itemsOf(row.split('\t')[1]).map(relationOf))
}

function itemsOf(list = ''): string[] {
  return list
    .split(',')
    .map(item => item.trim())
    .filter(Boolean)
}

/** Parses a dependency such as `nodejs:any (>= 20.19)`. */
function relationOf(text: string): Relation {
  const [, name = '', operator, version] = /([^\s:(]+)[^(]*(?:\(\s*([<=>]+)\s*([^\s)]+))?/.exec(text) ?? []
  return { name, operator, version }
}
