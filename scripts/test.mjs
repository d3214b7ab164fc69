// Compiles the source and the tap tests into .cache/tests, and runs them. To run one: node --import=tsx test/…/NAME.test.ts
// Loaders, for TypeScript and of tap's own runner, start anew in every file and would triple the time.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join, resolve } from 'node:path'

const OUT = '.cache/tests'
/** What the code and the tests find by a path from their own file. */
const BESIDE = ['package.json', 'device-profiles', 'dist', 'docs', 'proto', 'systemd', 'pi-image', 'scripts']

rmSync(OUT, { recursive: true, force: true })
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'test/tsconfig.build.json'], {
  stdio: 'inherit',
})
cpSync('test', join(OUT, 'test'), { recursive: true, filter: path => !path.endsWith('.ts') })
for (const name of BESIDE) symlinkSync(resolve(name), join(OUT, name))

const files = readdirSync(join(OUT, 'test'), { recursive: true, encoding: 'utf8' })
  .filter(name => name.endsWith('.test.js'))
  .map(name => join(OUT, 'test', name))
// One more than there are cores, because many tests wait on sockets.
const runner = ['--test', `--test-concurrency=${availableParallelism() + 1}`, '--test-reporter=spec']
const env = { ...process.env, TAP_TIMEOUT: '180' }
process.exitCode = spawnSync(process.execPath, [...runner, ...files], { stdio: 'inherit', env }).status ?? 1
