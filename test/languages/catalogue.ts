import { readdirSync, readFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { packagePath } from '../../src/base/package.ts'

const source = packagePath('src')

/** Loads every file that has texts, whether or not the product would. */
export async function loadAllTexts() {
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter(
    file =>
      file.endsWith(extname(import.meta.url)) &&
      readFileSync(join(source, file), 'utf8').includes('defineTexts('),
  )
  for (const file of files) await import(join(source, file))
}
