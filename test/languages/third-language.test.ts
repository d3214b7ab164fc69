/** Adds a made-up language to a copy of the source, as a translator would: one folder and one line. */
import { spawnSync } from 'node:child_process'
import { appendFileSync, cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { register } from 'tsx/esm/api'
import { entriesIn } from '../../src/base/messages.ts'
import { packagePath } from '../../src/base/package.ts'
import { en } from '../../src/web/texts/en/index.ts'
import { scratchFolder } from '../support/storage.ts'
import { loadAllTexts } from './catalogue.ts'

// The compiled tests run beside a link to package.json, and this test needs the source itself.
const inRepo = path => join(dirname(realpathSync(packagePath('package.json'))), path)

await loadAllTexts()
const root = scratchFolder()
for (const path of ['src', 'test/support', 'package.json', 'tsconfig.json'])
  cpSync(inRepo(path), join(root, path), { recursive: true })
for (const path of ['node_modules', 'device-profiles']) symlinkSync(inRepo(path), join(root, path))

/** Source code in which each text is its own path, in brackets. */
function translated(texts, path) {
  if (typeof texts === 'string') return `'⟦${path}⟧'`
  if (typeof texts === 'function') return `() => '⟦${path}⟧'`
  if (Array.isArray(texts)) return `[${texts.map(text => translated(text, path)).join()}]`
  return `{${Object.keys(texts)
    .map(key => `${JSON.stringify(key)}: ${translated(texts[key], `${path}.${key}`)}`)
    .join()}}`
}

function writeTranslation({ without = [] } = {}) {
  const messages = {}
  for (const [key, entry] of entriesIn('en')) {
    const [part, id] = key.split(/\.(.*)/)
    if (!without.includes(key)) (messages[part] ??= {})[id] = entry
  }
  const screens = Object.fromEntries(Object.entries(en).filter(([key]) => !without.includes(key)))
  writeFileSync(
    join(root, 'src/languages/xx/index.ts'),
    `import type { Translation } from '../translation.ts'
     export const xx: Translation = {
       name: 'Pseudo',
       screens: ${translated(screens, 'screens')},
       messages: ${translated(messages, 'messages')},
     }`,
  )
}

function typeErrors(project) {
  const tsc = [inRepo('node_modules/typescript/bin/tsc'), '--noEmit', '--project', project]
  return spawnSync(process.execPath, tsc, { cwd: root, encoding: 'utf8' }).stdout
}

mkdirSync(join(root, 'src/languages/xx'))
appendFileSync(join(root, 'src/languages/index.ts'), "export { xx } from './xx/index.ts'\n")

t.test('a translation that lacks a text is a type error, and a whole one is not', async t => {
  writeTranslation({ without: ['control.frozen', 'failed'] })
  const errors = typeErrors('.')
  t.match(errors, "Property 'frozen' is missing")
  t.match(errors, "Property 'failed' is missing")
  writeTranslation()
  t.equal(typeErrors('src/web'), '')
})

t.test('it reaches screens, alerts and errors', async t => {
  writeTranslation()
  // The copy is TypeScript, and the compiled tests run with no loader.
  if (import.meta.url.endsWith('.js')) register()
  const { LANGUAGES } = await import(join(root, 'src/web/texts/languages.ts'))
  t.strictSame([...LANGUAGES.keys()], ['en', 'ru', 'xx'])
  t.equal(LANGUAGES.get('xx').screens.settings.signOut, '⟦screens.settings.signOut⟧')

  const { startRig } = await import(join(root, 'test/support/rig.ts'))
  const profile = 'agent: { language: xx }\ndevices: { fridge: { driver: ds18b20, limits: { max: 8 } } }'
  const rig = await startRig(t, profile, { values: { fridge: 20 } })
  await rig.advance('20m')
  t.match((await rig.getIn('xx', '/api/alerts')).alerts, [{ message: '⟦messages.control.pastLimit⟧' }])
  t.equal((await rig.getIn('xx', '/nowhere')).error.message, '⟦messages.server.noRoute⟧')
})
