/** The build puts this file in place of `sources.ts`, since compiling blocks a Pi for most of a second. */
import { readFileSync } from 'node:fs'
import { deserialize } from 'node:v8'
import type { Language } from '../../base/language.ts'
import { packagePath } from '../../base/package.ts'
import type { Tables } from './tables.ts'

export function tablesOf(language: Language): Tables {
  return deserialize(readFileSync(packagePath(`dist/grammars/${language}.bin`))) as Tables
}
