import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** Finds a file that ships with the package, whether the code runs from `src/` or from `dist/`. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url))
}

export const VERSION = (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string })
  .version
