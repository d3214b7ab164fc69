import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const inRoot = path => fileURLToPath(new URL(`../${path}`, import.meta.url))

/** Compiles the keeper, which is one C file that needs only the C library. */
export function buildKeeper({ compiler = 'cc', folder = inRoot('dist') } = {}) {
  mkdirSync(folder, { recursive: true })
  const files = ['-o', join(folder, 'hercules-keeper'), inRoot('src/hardware/keeper/keeper.c')]
  execFileSync(compiler, ['-O2', '-Wall', '-Wextra', ...files], { stdio: ['ignore', 2, 2] })
}
