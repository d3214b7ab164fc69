import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** A file that ships with the package, from `src/` and from `dist/` alike. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url))
}

export const VERSION = (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string })
  .version
