/** Installs the package outside the checkout, as its users do, and waters the greenhouse with it. */
import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import t from 'tap'
import { keeperOf } from '../control/outputs/agent-process.ts'
import { runCli, startAgent } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'

const root = fileURLToPath(new URL('../..', import.meta.url))
const prebuilds = scratchFolder()
const env = {
  // Without what `npm run` says about the checkout.
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache|nodedir)$)|NODE_OPTIONS)/.test(name),
    ),
  ),
  npm_config_better_sqlite3_local_prebuilds: prebuilds,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  JOBS: 'max',
}

async function run(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd, env })).stdout
}

/**
 * SQLite takes minutes to compile, and each install would do it again. Its own installer still runs, but
 * finds the checkout's binary where it would otherwise download or compile one.
 */
async function offerBuiltSqlite() {
  const folder = join(root, 'node_modules/better-sqlite3')
  const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`
  await run(folder, 'tar', '-czf', join(prebuilds, name), 'build/Release/better_sqlite3.node')
}

/** A repository of the files as they are now: no dist/ and no node_modules/. */
async function copyOfSource() {
  const copy = scratchFolder()
  const files = await run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
  for (const file of files.split('\0').filter(name => name && existsSync(join(root, name))))
    cpSync(join(root, file), join(copy, file))
  await run(copy, 'git', 'init', '--quiet')
  await run(copy, 'git', 'add', '.')
  await run(
    copy,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '-qm',
    'Copy',
  )
  return copy
}

async function installInProject(spec) {
  const project = scratchFolder()
  writeFileSync(join(project, 'package.json'), '{ "private": true }')
  await run(project, 'npm', 'install', spec)
  return join(project, 'node_modules/.bin/hercules-edge')
}

async function installGlobally(spec) {
  const prefix = scratchFolder()
  mkdirSync(join(prefix, 'lib'))
  await run(prefix, 'npm', 'install', '--global', '--prefix', prefix, spec)
  return join(prefix, 'bin/hercules-edge')
}

async function watersTheGreenhouse(t, program) {
  const options = { command: [program], cwd: scratchFolder() }
  const agent = await startAgent(t, 'greenhouse', options)
  const pump = () => readFileSync(join(agent.folder, 'board/gpio17'), 'utf8').trim()
  const asked = await runCli(['ask', 'water the plants', '--url', agent.url, '--data', agent.folder], options)
  t.match(asked, { status: 0, stdout: /^The pump is now on/ })
  t.equal(pump(), '0', 'the active-low pump is on')
  t.ok(keeperOf(agent.child.pid), 'the install compiled the keeper')
  t.equal((await agent.api('GET', '/openapi.json')).status, 200, 'what loads lazily is there too')
  t.equal((await agent.stop()).status, 0)
  t.equal(pump(), '1')
}

await offerBuiltSqlite()
const source = await copyOfSource()
const gitUrl = `git+${pathToFileURL(source).href}`

t.test('from a git URL', async t => {
  await watersTheGreenhouse(t, await installInProject(gitUrl))
})

t.test('globally from a git URL, npm cannot; the message gives the way', async t => {
  await t.rejects(installGlobally(gitUrl), { stderr: /Clone it, and run there: .*npm pack/ })
})

t.test('globally, from npm pack in a fresh clone', async t => {
  const tarball = await run(source, 'npm', 'pack', '--silent')
  await watersTheGreenhouse(t, await installGlobally(join(source, tarball.trim())))
})
