import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { builtInDrivers } from '../../../src/hardware/drivers/index.ts'
import { llmSection } from '../../../src/assistant/models/config.ts'
import { loadProfile } from '../../../src/base/profile/load.ts'
import { ProfileError } from '../../../src/base/profile/problems.ts'
import { rulesSection } from '../../../src/control/rules/config.ts'
import { scratchFolder } from '../../support/storage.ts'

export const OPTIONS = {
  drivers: builtInDrivers,
  importDriver: async file => (await import(file)).default,
  sections: { rules: rulesSection, llm: llmSection },
  env: {},
}

/** Loads one profile's text, or the first of several files given by name. */
export function load(source, options = {}) {
  const files = typeof source === 'string' || Buffer.isBuffer(source) ? { 'p.yaml': source } : source
  const folder = scratchFolder()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return loadProfile(join(folder, Object.keys(files)[0]), { ...OPTIONS, ...options })
}

export async function resolved(source, options = {}) {
  return (await load(source, options)).resolved
}

export async function refusal(source, options = {}) {
  try {
    await load(source, options)
  } catch (error) {
    if (error instanceof ProfileError) return error
    throw error
  }
  throw new Error(`This profile was accepted: ${JSON.stringify(source)}`)
}

/** Every problem, as `file:line path CODE`. */
export async function problems(source, options = {}) {
  const error = await refusal(source, options)
  return error.problems.map(({ file, line, path, code }) => `${basename(file)}:${line} ${path} ${code}`)
}

/** Asserts that each `[source, code, message]` has that one problem and no other. */
export async function refusesEach(t, cases, options = {}) {
  for (const [source, code, message] of cases) {
    const found = (await refusal(source, options)).problems
    const name = JSON.stringify(source).slice(0, 120)
    t.strictSame(
      found.map(problem => problem.code),
      [code],
      name,
    )
    t.match(found[0].message, message, name)
  }
}

export const devices = (...lines) => `devices:\n${lines.map(line => `  ${line}\n`).join('')}`
