import { type Control, query, versionsAre } from './dpkg.ts'
import type { Machine } from './machine.ts'

interface Relation {
  readonly name: string
  readonly operator: string | undefined
  readonly version: string | undefined
}

/** dpkg itself finds these only after it has replaced the files. */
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

/** `nodejs:any (>= 20.19)` */
function relationOf(text: string): Relation {
  const [, name = '', operator, version] = /([^\s:(]+)[^(]*(?:\(\s*([<=>]+)\s*([^\s)]+))?/.exec(text) ?? []
  return { name, operator, version }
}
