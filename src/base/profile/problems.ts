import { HerculesError } from '../errors.ts'
import { BUILT_IN_FOLDER } from './built-in.ts'
import { MASK, maskAddresses } from './secrets.ts'
import type { Fault, Node, Place } from './tree.ts'
import { type Text, word } from '../messages.ts'
import { joined, ownersText } from '../texts.ts'
import { texts } from './texts.ts'

const MOST_LINES = 100

export type Path = readonly (string | number)[]

export interface Problem extends Place {
  readonly code: string
  /** `text` in English. */
  readonly message: string
  readonly text: Text
  /** `devices.fan.gpio` or `llm[0].url`; empty when the file as a whole is at fault. */
  readonly path: string
}

export class ProfileError extends HerculesError {
  override readonly name: string = 'ProfileError'
  readonly problems: readonly Problem[]

  constructor(problems: readonly Problem[]) {
    const lines = problems.slice(0, MOST_LINES).map(describe)
    if (problems.length > MOST_LINES) lines.push(texts.more({ count: problems.length - MOST_LINES }))
    super('INVALID_PROFILE', joined(lines, '\n'))
    this.problems = problems
  }
}

function describe({ file, line, column, path, code, text }: Problem): Text {
  return texts.line({ place: `${file}:${line}:${column}: ${path && `${path}: `}`, text, code })
}

export function problemAt(at: Place, { code, message }: Fault, path = ''): Problem {
  return { ...at, path, code, message: word(message, 'en'), text: message }
}

export const faultIn = ({ code, text }: HerculesError): Fault => ({ code, message: text })

/** Makes the error for a fault that leaves nothing more to check, such as an unreadable file. */
export function fatal(at: Place, fault: Fault, path = ''): ProfileError {
  return new ProfileError([problemAt(at, fault, path)])
}

function pathText(path: Path): string {
  const steps = path.map(step => (typeof step === 'number' ? `[${step}]` : `.${step.slice(0, 60)}`))
  return steps.join('').replace(/^\./, '')
}

/** The path itself, then each of its ancestors. */
function lineage(path: Path): string[] {
  return path.map((_, cut) => JSON.stringify(path.slice(0, path.length - cut)))
}

/** Collects what is wrong, and remembers where each value came from so that a path finds its line. */
export class Problems {
  readonly #files: readonly string[]
  readonly #found: Problem[] = []
  readonly #sources = new Map<string, { readonly node: Node; readonly at: Place }>()
  readonly #muted = new Set<string>()

  /** `files` are the profile, then its parents. */
  constructor(files: readonly string[]) {
    this.#files = files
  }

  get count(): number {
    return this.#found.length
  }

  locate(path: Path, node: Node, at = node.at): void {
    this.#sources.set(JSON.stringify(path), { node, at })
  }

  nodeAt(path: Path): Node | undefined {
    return this.#sources.get(JSON.stringify(path))?.node
  }

  /** A key that is not written anywhere is given the place of the nearest map around it. */
  placeOf(path: Path): Place {
    const known = lineage(path).map(key => this.#sources.get(key)?.at)
    return known.find(Boolean) ?? { file: this.#files[0] ?? '', line: 1, column: 1 }
  }

  /** Where to report `path` when it conflicts with `other`: in the child, if that is where `other` was set. */
  placeOfConflict(path: Path, other: Path): Place {
    const [own, rival] = [this.placeOf(path), this.#sources.get(JSON.stringify(other))?.at]
    return rival && rival.file !== own.file && this.compare(own, rival) < 0 ? rival : own
  }

  /** Sorts parents before children, and then from the top of the file down. */
  compare(a: Place, b: Place): number {
    const generation = this.#files.indexOf(b.file) - this.#files.indexOf(a.file)
    return generation || a.line - b.line || a.column - b.column
  }

  add(path: Path, { code, message }: Fault, at = this.placeOf(path)): void {
    if (lineage(path).some(key => this.#muted.has(key))) return
    const node = this.nodeAt(path)
    const safe = withoutSecrets(message, node?.kind === 'text' && node.secret ? node.text : undefined)
    const inherited = at.file !== this.#files[0] && at.file.startsWith(BUILT_IN_FOLDER)
    const text = inherited ? joined([safe, texts.builtIn]) : safe
    this.#found.push(problemAt(at, { code, message: text }, pathText(path)))
  }

  /** Ignores further faults at or under `path`, since they would only follow from one that was reported. */
  mute(path: Path): void {
    this.#muted.add(JSON.stringify(path))
  }

  /** Reports a fault that explains everything about the value at `path`. */
  settle(path: Path, fault: Fault, at?: Place): void {
    this.add(path, fault, at)
    this.mute(path)
  }

  throwIfAny(): void {
    if (this.count > 0) throw new ProfileError(this.#found.toSorted((a, b) => this.compare(a, b)))
  }
}

/** Masks a secret. A message's values may hold parts of it, so only its masked wordings are kept. */
function withoutSecrets(text: Text, secret: string | undefined): Text {
  const masked = (language: string): string => {
    const worded = word(text, language)
    if (secret === undefined) return maskAddresses(worded)
    return maskAddresses(worded.replace(/(["«]).*(["»])/s, `$1${MASK}$2`).replaceAll(secret, MASK))
  }
  const isSafe = secret === undefined && masked('en') === word(text, 'en')
  return isSafe ? text : ownersText({ en: masked('en'), ru: masked('ru') })
}
