// Imports point down this table or along a row, and no two folders import each other, even indirectly.
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'

const LAYERS = [
  ['index.ts', 'cli', 'web'],
  ['app'],
  ['gateways'],
  ['agent', 'hub'],
  ['skills', 'rules', 'garden'],
  ['tools', 'sync', 'system'],
  ['devices', 'history', 'memory', 'llm', 'mesh', 'outbox', 'approvals', 'alerts'],
  ['board'],
  ['profile', 'protocol', 'store', 'runtime'],
]
const STRANGERS = ['agent', 'hub']
const IMPORT = /\b(?:from|import)\s*\(?\s*['"](\.[^'"]*)['"]/g

const source = resolve(process.argv[2] ?? 'src')
const partOf = path => relative(source, path).split(sep)[0]
const rowOf = part => LAYERS.findIndex(row => row.includes(part))
const problems = []
const uses = new Map()

for (const name of readdirSync(source, { recursive: true, encoding: 'utf8' }).filter(name =>
  name.endsWith('.ts'),
)) {
  const file = join(source, name)
  const from = partOf(file)
  if (rowOf(from) < 0) problems.push(`${name}: ${from} is in no layer. Add it to scripts/check-layers.mjs.`)
  for (const [, target] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
    const to = partOf(resolve(dirname(file), target))
    if (to === from) continue
    uses.set(from, (uses.get(from) ?? new Set()).add(to))
    const browserMeetsServer = to === 'web' || (from === 'web' && to !== 'protocol')
    if (
      browserMeetsServer ||
      rowOf(to) < rowOf(from) ||
      (STRANGERS.includes(from) && STRANGERS.includes(to))
    ) {
      problems.push(`${name}: ${from} may not import ${to}. Have app/ pass it in.`)
    }
  }
}

function cycleThrough(path) {
  for (const next of uses.get(path.at(-1)) ?? []) {
    if (rowOf(next) !== rowOf(path[0])) continue
    const cycle = next === path[0] ? [...path, next] : !path.includes(next) && cycleThrough([...path, next])
    if (cycle) return cycle
  }
  return undefined
}

for (const part of uses.keys()) {
  const cycle = cycleThrough([part])
  if (cycle) problems.push(`Folders import each other: ${cycle.join(' → ')}.`)
}

console.log(problems.join('\n') || 'Imports follow the layers.')
process.exitCode = problems.length > 0 ? 1 : 0
