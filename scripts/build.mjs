// Builds dist/. Node takes a millisecond to load each file, and a Pi ten, so the program is bundled into a few.
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { serialize } from 'node:v8'
import { build } from 'rolldown'
import { register } from 'tsx/esm/api'
import { buildKeeper } from './build-keeper.mjs'
import { buildWeb } from './build-web.mjs'

const root = fileURLToPath(new URL('..', import.meta.url))
const inRoot = path => join(root, path)
const { dependencies, optionalDependencies } = JSON.parse(readFileSync(inRoot('package.json'), 'utf8'))

/** What an ordinary agent loads. The other packages are native, or rarely used, and stay in node_modules. */
const BUNDLED =
  /^(@exodus\/bytes|@orama\/stemmers|bonjour-service|croner|dns-packet|fastest-levenshtein|fastify|ollama|valibot|ws|yaml)$/
/** Bundled packages name these, but load them only for features that are not used here. */
const UNUSED = [
  '@fastify/ajv-compiler',
  '@fastify/fast-json-stringify-compiler',
  'light-my-request',
  'pino',
  'bufferutil',
  'utf-8-validate',
]
const EXTERNAL = [
  ...Object.keys({ ...dependencies, ...optionalDependencies }).filter(name => !BUNDLED.test(name)),
  ...UNUSED,
]

/** Each of these, with what it imports and no earlier one does, becomes one file. A light command loads only the first. */
const TIERS = {
  base: ['base/package.ts', 'cli/terminal.ts', 'cli/arguments.ts'],
  // All that stands between a dead agent and a safe pump. It must not pull in the loader or the database.
  safety: [
    'commands/safe-state.ts',
    'hardware/board/linux/linux-board.ts',
    'hardware/board/simulated-board.ts',
    'hardware/drivers/relay.ts',
    'hardware/drivers/pwm.ts',
  ],
  client: ['cli/client.ts'],
  profile: ['commands/load-profile.ts'],
  agent: ['commands/run/run-agent.ts'],
  network: ['host/online.ts', 'host/servers.ts'],
}

const precompiledGrammars = {
  name: 'precompiled-grammars',
  resolveId: (source, importer) =>
    importer === inRoot('src/assistant/grammar/grammars.ts') && source === './sources.ts'
      ? inRoot('src/assistant/grammar/precompiled.ts')
      : null,
  // A toolset's sentences are in the compiled tables, so the program does not carry their text.
  transform: (code, id) =>
    id.endsWith('/sentences.ts') && code.includes('export const SENTENCES')
      ? 'export const SENTENCES = {}'
      : null,
}

/** One letter beyond ASCII makes V8 hold a whole file at two bytes a character. String.raw is used only for patterns, which read these escapes too. */
const asciiOnly = {
  name: 'ascii-only',
  generateBundle(_, files) {
    const escaped = unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
    for (const file of Object.values(files)) file.code = file.code.replace(/[\u0080-\uffff]/g, escaped)
  },
}

async function buildProgram() {
  const gone = Object.values(TIERS)
    .flat()
    .find(file => !existsSync(inRoot(`src/${file}`)))
  if (gone) throw new Error(`TIERS names ${gone}, which is not there.`)
  const groups = Object.entries(TIERS).map(([name, files], index) => ({
    name,
    test: id => files.some(file => id === inRoot(`src/${file}`)),
    priority: 100 - index,
  }))
  const { output } = await build({
    cwd: root,
    input: {
      'cli/main': 'src/cli/main.ts',
      index: 'src/index.ts',
      'parse-worker': 'src/base/profile/parse-worker.ts',
    },
    platform: 'node',
    external: id => EXTERNAL.some(name => id === name || id.startsWith(`${name}/`)),
    plugins: [precompiledGrammars, asciiOnly],
    checks: { ineffectiveDynamicImport: false },
    preserveEntrySignatures: 'allow-extension',
    output: {
      dir: 'dist',
      // Two folders down, like src/base/package.ts, which finds the package's files from there.
      chunkFileNames: 'chunks/[name]-[hash].js',
      codeSplitting: { groups },
      // Functions keep their names, so that a stack trace can be read.
      minify: { compress: true, mangle: { keepNames: true } },
    },
  })
  const safety = output.find(({ name }) => name === 'safety')
  const heavy = [...safety.imports, ...safety.moduleIds].find(id =>
    /sqlite|yaml|chunks\/(profile|agent)/.test(id),
  )
  if (heavy) throw new Error(`safe-state would load ${heavy} before it reaches the pins. Import that lazily.`)
  chmodSync(inRoot('dist/cli/main.js'), 0o755)
}

async function buildGrammars() {
  const loader = register({ namespace: 'grammars' })
  // Loading the modules declares their sentences.
  await loader.import('../src/modules/index.ts', import.meta.url)
  const { tablesOf } = await loader.import('../src/assistant/grammar/sources.ts', import.meta.url)
  mkdirSync(inRoot('dist/grammars'), { recursive: true })
  for (const language of ['en', 'ru'])
    writeFileSync(inRoot(`dist/grammars/${language}.bin`), serialize(tablesOf(language)))
}

function buildTypes() {
  const options = ['--noCheck', '--emitDeclarationOnly', '--project', 'tsconfig.types.json']
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...options], {
    cwd: root,
    stdio: 'inherit',
  })
}

rmSync(inRoot('dist'), { recursive: true, force: true })
buildKeeper()
buildTypes()
await Promise.all([buildGrammars(), buildWeb(inRoot('dist/web'))])
// Last, because the time of its entry says that the build is whole.
await buildProgram()
