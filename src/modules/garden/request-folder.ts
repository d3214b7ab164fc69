import { hash, randomBytes } from 'node:crypto'
import { lstat, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { noAnswer, type ProxyRequest, type ProxyResponse } from './protocol/proxy.ts'
import { MAX_RESPONSE_BYTES, readRequest, writeResponse } from './protocol/proxy-markdown.ts'
import type { Cancel } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { codeOf, HerculesError, messageOf } from '../../base/errors.ts'
import { readTextFile } from '../../base/text-file.ts'
import type { Uses } from '../../base/services.ts'
import type { Host, Running } from '../../host/module.ts'
import { gardenSection } from './config.ts'

const LOOK_EVERY_MS = 2 * SECOND
export const MAX_REQUEST_BYTES = 32 * 1024
const ANSWERS_A_LOOK = 10
const LONGEST_STEM_BYTES = 200
const ANSWER_ENDING = '.answer.md'
/** Matches a request's file name, but not an answer or an editor's hidden, lock or backup file. */
const REQUEST_NAME = /^(?![.~#])(?![^]*\.answer\.md$)[^]*\.md$/i

export interface Proxying extends Running {
  /** Puts the owner's question to other agents. */
  readonly ask: (request: ProxyRequest) => Promise<ProxyResponse>
}

interface FolderOptions extends Pick<Proxying, 'ask'>, Uses<'clock' | 'log'> {
  readonly folder: string
  /** The id that a refusal gives as its source. */
  readonly source: string
}

export function open({ config, folder, records, access }: Host, { ask }: Proxying): Running {
  const named = config(gardenSection).folder
  if (named === undefined || folder === undefined) return {}
  return new RequestFolder({ ...records, folder: resolve(folder, named), source: access.credentials.id, ask })
}

/**
 * Answers each `NAME.md` in a folder with `NAME.answer.md`. An answer's last line says which state of the request
 * it is for, so a request is answered once, across restarts too, and again whenever it is saved again.
 */
export class RequestFolder {
  readonly #options: FolderOptions
  #seen = new Map<string, { state: string; answered: boolean }>()
  #lastTrouble: string | undefined
  #cancel: Cancel = () => {}
  #stopped = false

  constructor(options: FolderOptions) {
    this.#options = options
  }

  async start(): Promise<void> {
    await this.look().catch((error: unknown) => this.#report(error))
    if (!this.#stopped) this.#cancel = this.#options.clock.after(LOOK_EVERY_MS, () => void this.start())
  }

  stop(): void {
    this.#stopped = true
    this.#cancel()
  }

  /** Answers new requests. A file that changed since the last check may be half written, so it waits. */
  async look(): Promise<void> {
    const { folder } = this.#options
    await mkdir(folder, { recursive: true, mode: 0o700 })
    const before = this.#seen
    this.#seen = new Map()
    let budget = ANSWERS_A_LOOK
    for (const name of (await readdir(folder)).filter(each => REQUEST_NAME.test(each))) {
      const state = await stateOf(join(folder, name))
      if (state === undefined || this.#stopped) continue
      const settled = before.get(name)?.state === state
      let answered = settled && (before.get(name)?.answered === true || (await this.#hasAnswer(name, state)))
      if (settled && !answered && budget-- > 0) {
        // A request whose answer cannot be written is reported, and is not asked again.
        await this.#answer(name, state).catch((error: unknown) => this.#report(error))
        answered = true
      }
      this.#seen.set(name, { state, answered })
    }
  }

  async #hasAnswer(name: string, state: string): Promise<boolean> {
    const path = this.#answerPath(name)
    if ((await stateOf(path)) === undefined) return false
    try {
      return readTextFile(path, { maxBytes: MAX_RESPONSE_BYTES }).endsWith(footer(state))
    } catch {
      return false
    }
  }

  async #answer(name: string, state: string): Promise<void> {
    const { folder, source } = this.#options
    const path = join(folder, name)
    let response: ProxyResponse
    try {
      const text = readTextFile(path, { maxBytes: MAX_REQUEST_BYTES })
      if ((await stateOf(path)) !== state) return
      response = await this.#options.ask(readRequest(text))
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      response = noAnswer(
        source,
        'no-answer',
        `${error.message} Save the request again to retry. [${error.code}]`,
      )
    }
    if (this.#stopped) return
    // Renaming replaces a link that waits under the answer's name, where writing would follow it.
    const draft = join(folder, `.${randomBytes(8).toString('hex')}`)
    try {
      await writeFile(draft, writeResponse(response) + footer(state), { flag: 'wx', flush: true })
      await rename(draft, this.#answerPath(name))
    } finally {
      await rm(draft, { force: true })
    }
  }

  /** Two requests never share an answer, even if their names differ only in the ending or far along. */
  #answerPath(name: string): string {
    const stem = name.replace(/\.md$/, '')
    const fits = Buffer.byteLength(stem) <= LONGEST_STEM_BYTES
    const short = `${stem.match(/[^]/gu)?.slice(0, 40).join('')}-${hash('sha256', name).slice(0, 8)}`
    return join(this.#options.folder, (fits ? stem : short) + ANSWER_ENDING)
  }

  #report(error: unknown): void {
    const trouble = codeOf(error) ?? messageOf(error)
    if (trouble !== this.#lastTrouble)
      this.#options.log.warn('The folder of garden requests cannot be used', { error: messageOf(error) })
    this.#lastTrouble = trouble
  }
}

/** Returns undefined for an empty or irregular file. A link, soft or hard, could expose any file. */
async function stateOf(path: string): Promise<string | undefined> {
  const stats = await lstat(path).catch(() => undefined)
  return stats?.isFile() && stats.nlink === 1 && stats.size > 0 ? `${stats.size}-${stats.mtimeMs}` : undefined
}

function footer(state: string): string {
  return `\n# For the request as it was at ${state}\n`
}
