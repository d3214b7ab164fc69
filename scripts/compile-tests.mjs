// Compiles the source and the tests into .cache/tests. A loader that did it in each test file would double their time.
import { execFileSync } from 'node:child_process'
import { cpSync, rmSync, symlinkSync } from 'node:fs'
import { resolve } from 'node:path'

const OUT = '.cache/tests'
/** What the code and the tests find by a path from their own file. */
const BESIDE = ['package.json', 'device-profiles', 'dist', 'docs', 'proto']

rmSync(OUT, { recursive: true, force: true })
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'test/tsconfig.build.json'], {
  stdio: 'inherit',
})
cpSync('test', `${OUT}/test`, { recursive: true, filter: path => !path.endsWith('.ts') })
for (const name of BESIDE) symlinkSync(resolve(name), `${OUT}/${name}`)
