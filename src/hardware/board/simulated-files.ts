import type { KernelFiles } from './board.ts'

/** A function runs on every read, and may throw as a kernel driver does. */
export type FileContent = string | (() => string | Promise<string>)

/** An error as Node reports one from the kernel. */
export function kernelError(code: string, subject: string): Error {
  return Object.assign(new Error(`${code}: ${subject}`), { code })
}

/** A scripted `/sys`. A folder exists while it holds a file. */
export class SimulatedFiles implements KernelFiles {
  readonly #contents = new Map<string, FileContent>()
  readonly #links = new Map<string, string>()

  set(path: string, content: FileContent): void {
    this.#contents.set(path, content)
  }

  /** Makes `realPath(path)` give `target`. */
  link(path: string, target: string): void {
    this.#links.set(path, target)
  }

  /** Removes a file, or a folder with all that it holds. */
  remove(path: string): void {
    for (const entries of [this.#contents, this.#links]) {
      for (const key of entries.keys()) if (key === path || key.startsWith(`${path}/`)) entries.delete(key)
    }
  }

  async read(path: string): Promise<string> {
    const content = this.#contents.get(path)
    if (content === undefined) throw kernelError('ENOENT', path)
    return typeof content === 'string' ? content : content()
  }

  async list(path: string): Promise<string[]> {
    const inside = [...this.#contents.keys()].filter(key => key.startsWith(`${path}/`))
    return [...new Set(inside.map(key => key.slice(path.length + 1).replace(/\/.*/, '')))].sort()
  }

  async realPath(path: string): Promise<string> {
    const target = this.#links.get(path)
    if (target !== undefined) return target
    if (this.#contents.has(path) || (await this.list(path)).length > 0) return path
    throw kernelError('ENOENT', path)
  }
}
