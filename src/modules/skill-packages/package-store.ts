/**
 * The packages on disk. `NAME/` is the copy to edit, and `.NAME.json` holds the accepted versions.
 * Replacing that one file is what commits a change, so a power cut leaves the old state or the new.
 */
import { type Dirent, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as v from 'valibot'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { readIfThere, syncPath, writeWhole } from '../../base/files.ts'
import { FILE_NAMES, type Files, sameFiles } from './bundle.ts'
import { readFolder } from './folder.ts'
import { problems } from './problem-texts.ts'

const versionSchema = v.object({
  version: v.number(),
  at: v.string(),
  files: v.record(v.picklist(FILE_NAMES), v.string()),
  binding: v.record(v.string(), v.string()),
})
const historySchema = v.object({ current: v.number(), versions: v.array(versionSchema) })

export type Version = v.InferOutput<typeof versionSchema>
export type History = v.InferOutput<typeof historySchema>

export function currentOf(history: History | undefined): Version | undefined {
  return history?.versions.find(({ version }) => version === history.current)
}

export class PackageStore {
  readonly #root: string

  constructor(root: string) {
    this.#root = root
  }

  folderOf(name: string): string {
    return join(this.#root, name)
  }

  names(): string[] {
    return this.#entries()
      .filter(entry => !entry.name.startsWith('.') && (entry.isDirectory() || entry.isSymbolicLink()))
      .map(({ name }) => name)
      .sort()
  }

  /** Finishes or undoes whatever a power cut interrupted. */
  recover(): void {
    for (const name of this.#hidden('next')) {
      const [next, files] = [this.#beside(name, 'next'), currentOf(this.historyOf(name))?.files]
      if (files && holds(next, files)) this.#swap(name)
      else rmSync(next, { recursive: true })
    }
    const present = this.names()
    for (const name of this.#hidden('json')) if (!present.includes(name)) rmSync(this.#beside(name, 'json'))
  }

  /** A damaged history counts as none: the folder is then checked as a new package. */
  historyOf(name: string): History | undefined {
    try {
      return v.parse(historySchema, JSON.parse(readIfThere(this.#beside(name, 'json')) ?? ''))
    } catch {
      return undefined
    }
  }

  /** With `files`, the folder is replaced too, and what it held moves to `.NAME.old`. */
  save(name: string, history: History, files?: Files): void {
    onDisk(() => {
      try {
        if (files) this.#stage(name, files)
        writeWhole(this.#beside(name, 'json'), JSON.stringify(history))
      } catch (error) {
        rmSync(this.#beside(name, 'next'), { recursive: true, force: true })
        throw error
      }
      if (files) this.#swap(name)
    })
  }

  remove(name: string): void {
    onDisk(() => {
      this.#setAside(name)
      for (const suffix of ['json', 'old'])
        rmSync(this.#beside(name, suffix), { recursive: true, force: true })
    })
  }

  #stage(name: string, files: Files): void {
    const next = this.#beside(name, 'next')
    for (const path of [next, this.#beside(name, 'old')]) rmSync(path, { recursive: true, force: true })
    mkdirSync(next, { recursive: true, mode: 0o700 })
    for (const [file, text] of Object.entries(files)) {
      writeFileSync(join(next, file), text, { mode: 0o600 })
      syncPath(join(next, file))
    }
    if (!holds(next, files)) throw new HerculesError('BAD_SKILL', problems.notPlain)
    for (const path of [next, this.#root, dirname(this.#root)]) syncPath(path)
  }

  #swap(name: string): void {
    this.#setAside(name)
    renameSync(this.#beside(name, 'next'), this.folderOf(name))
    syncPath(this.#root)
  }

  #setAside(name: string): void {
    if (!this.names().includes(name)) return
    rmSync(this.#beside(name, 'old'), { recursive: true, force: true })
    renameSync(this.folderOf(name), this.#beside(name, 'old'))
    syncPath(this.#root)
  }

  #beside(name: string, suffix: string): string {
    return join(this.#root, `.${name}.${suffix}`)
  }

  #hidden(suffix: string): string[] {
    return this.#entries().flatMap(
      ({ name }) => new RegExp(`^\\.([\\w-]+)\\.${suffix}$`).exec(name)?.[1] ?? [],
    )
  }

  #entries(): Dirent[] {
    return onDisk(() => (existsSync(this.#root) ? readdirSync(this.#root, { withFileTypes: true }) : []))
  }
}

function holds(folder: string, files: Files): boolean {
  try {
    return sameFiles(readFolder(folder), files)
  } catch {
    return false
  }
}

function onDisk<Result>(work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    if (error instanceof HerculesError) throw error
    const cause = codeOf(error) ?? messageOf(error)
    throw new HerculesError('STORAGE', problems.badStore({ cause }))
  }
}
