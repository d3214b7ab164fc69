// Imports point down the table of layers, a module reaches another only through its api.ts, and nothing forms a circle.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'

/** From the top. Folders on one row do not import each other. */
const LAYERS = [
  ['index.ts', 'cli/main.ts'],
  ['commands'],
  ['modules/index.ts'],
  ['modules'],
  ['host'],
  ['server', 'cli'],
  ['assistant'],
  ['control'],
  ['hardware', 'access'],
  ['languages'],
  ['base'],
]
const IMPORT = /\b(?:(import|export) (type )?[^'"()]*?from|import\s*\(?)\s*['"](\.[^'"]*)['"]/g

const source = resolve(process.argv[2] ?? 'src')
const rowOf = layer => LAYERS.findIndex(row => row.includes(layer))
const layerOf = file => (rowOf(file) >= 0 ? file : file.split('/')[0])
const moduleOf = file => /^modules\/([^/]+)\//.exec(file)?.[1]

function importsOf(file) {
  const text = readFileSync(join(source, file), 'utf8')
  return [...text.matchAll(IMPORT)].map(([, , typeOnly, path]) => ({
    target: relative(source, resolve(source, dirname(file), path)),
    typeOnly: Boolean(typeOnly),
  }))
}

/** The browser gets types from anywhere, and code only from files that need nothing of Node's. */
function runsInBrowser(file, seen = new Set()) {
  if (seen.has(file)) return true
  seen.add(file)
  if (/^import (?!type )[^'"]*['"][^.]/m.test(readFileSync(join(source, file), 'utf8'))) return false
  return importsOf(file).every(({ target, typeOnly }) => typeOnly || runsInBrowser(target, seen))
}

function objectionTo(file, { target, typeOnly }) {
  const [from, to] = [layerOf(file), layerOf(target)]
  // A translation takes its types from the texts that it translates, wherever they are.
  if (from === 'languages' && typeOnly) return undefined
  if (to === 'web') return from === 'web' ? undefined : 'Only the browser runs that code.'
  if (from === 'web') return typeOnly || runsInBrowser(target) ? undefined : 'It cannot run in a browser.'
  const module = moduleOf(target)
  if (module && module === moduleOf(file)) return undefined
  if (module && rowOf(from) <= rowOf('modules')) {
    const entry = `modules/${module}/${from === 'modules/index.ts' ? 'module' : 'api'}.ts`
    return target === entry ? undefined : `Import from ${entry}.`
  }
  return from === to || rowOf(to) > rowOf(from)
    ? undefined
    : `${from} may not import ${to}. Have it passed in.`
}

function circleThrough(path, uses) {
  for (const next of uses.get(path.at(-1)) ?? []) {
    const circle =
      next === path[0] ? [...path, next] : !path.includes(next) && circleThrough([...path, next], uses)
    if (circle) return circle
  }
  return undefined
}

const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter(name => /\.tsx?$/.test(name))
const listed = importsOf('modules/index.ts').map(({ target }) => moduleOf(target))
const modules = new Set(files.flatMap(file => moduleOf(file) ?? []))
const uses = new Map([...modules].map(module => [module, new Set()]))
const problems = []

for (const file of files) {
  if (layerOf(file) !== 'web' && rowOf(layerOf(file)) < 0)
    problems.push(`${file} is in no layer. Move it, or add its folder to scripts/check-layers.mjs.`)
  for (const imported of importsOf(file)) {
    const objection = existsSync(join(source, imported.target))
      ? objectionTo(file, imported)
      : 'There is no such file.'
    if (objection) problems.push(`${file} imports ${imported.target}. ${objection}`)
    const [from, to] = [moduleOf(file), moduleOf(imported.target)]
    if (from && to && from !== to) uses.get(from).add(to)
  }
}
for (const module of modules) {
  if (!listed.includes(module)) problems.push(`modules/${module} is not in modules/index.ts. Add its line.`)
  const circle = circleThrough([module], uses)
  if (circle) problems.push(`Modules import each other: ${circle.join(' → ')}.`)
}

console.log(problems.join('\n') || 'Imports follow the layers.')
process.exitCode = problems.length > 0 ? 1 : 0
