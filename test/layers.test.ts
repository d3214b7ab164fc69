import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import t from 'tap'
import { scratchFolder } from './support/storage.ts'

const CHECK = fileURLToPath(new URL('../scripts/check-layers.mjs', import.meta.url))
const SOUND = {
  'base/clock.ts': "import 'node:fs'",
  'host/module.ts': "import { now } from '../base/clock.ts'",
  'modules/index.ts': "export { a } from './a/module.ts'\nexport { b } from './b/module.ts'",
  'modules/a/module.ts':
    "import type { Module } from '../../host/module.ts'\nimport { b } from '../b/api.ts'",
  'modules/a/api.ts': '',
  'modules/b/module.ts': '',
  'modules/b/api.ts': '',
  'web/card.tsx': "import type { Clock } from '../base/clock.ts'",
}

function check(changes) {
  const root = scratchFolder()
  for (const [file, text] of Object.entries({ ...SOUND, ...changes })) {
    mkdirSync(dirname(join(root, file)), { recursive: true })
    writeFileSync(join(root, file), text)
  }
  const { status, stdout } = spawnSync(process.execPath, [CHECK, root], { encoding: 'utf8' })
  return [status, stdout]
}

t.test('the layer check passes a sound tree, and names each kind of fault', async t => {
  t.strictSame(check({}), [0, 'Imports follow the layers.\n'])
  const faults = [
    ['host/module.ts', "await import('../modules/a/api.ts')", /host may not import modules/],
    ['base/clock.ts', "import type { M } from '../host/module.ts'", /base may not import host/],
    ['modules/a/module.ts', "import { b } from '../b/module.ts'", /Import from modules\/b\/api.ts/],
    ['modules/b/module.ts', "import { a } from '../a/api.ts'", /a → b → a/],
    ['modules/c/module.ts', '', /modules\/c is not in modules\/index.ts/],
    ['web/card.tsx', "import { now } from '../base/clock.ts'", /card.tsx .* cannot run in a browser/],
    ['app/run.ts', '', /is in no layer/],
  ] as const
  for (const [file, text, problem] of faults) t.match(check({ [file]: text }), [1, problem], file)
})
