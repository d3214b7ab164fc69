/** Marked words and keys, and every place where they turn up. */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Machine } from './machine.ts'
import type { Random } from './random.ts'
import type { Canary } from './record.ts'
import { HUB, MACHINES, peersOf } from './site.ts'

export const PLACES = {
  disk: (id: string) => `the disk of ${id}`,
  log: (id: string) => `the log of ${id}`,
  home: (id: string) => `a request of ${id} to the model at home`,
  hosted: (id: string) => `a request of ${id} to the hosted model`,
  credential: (id: string) => `the credential of ${id} for the hosted model`,
  webhook: (id: string) => `a message of ${id} to the webhook`,
  answer: (id: string) => `an answer of ${id}`,
}

export class Canaries {
  readonly all: Canary[] = []
  readonly meshKey: string
  readonly #random: Random

  constructor(random: Random) {
    this.#random = random
    this.meshKey = this.#plant('the mesh key', { words: 3 })
  }

  keysOf(id: string) {
    const credential = [PLACES.credential(id)]
    return {
      HERCULES_MESH_KEY: this.meshKey,
      HERCULES_API_KEY: this.#plant(`the owner's key of ${id}`, { words: 2 }),
      MODEL_KEY: this.#plant(`the model key of ${id}`, { words: 2, allowed: credential }),
    }
  }

  /** One plain word each, so that only the privacy rules can stop them: not the check for what looks like a key. */
  wordsOf(id: string) {
    const { disk, home, answer } = PLACES
    const kept = { allowed: [disk(id), home(id), answer(id)], expected: [disk(id)] }
    const shared = (...places: string[]) => ({
      allowed: Object.values(PLACES).flatMap(everywhere),
      expected: places,
    })
    return {
      fact: this.#plant(`a private fact of ${id}`, kept),
      lesson: this.#plant(`a private lesson of ${id}`, kept),
      sharedFact: this.#plant(`a shared fact of ${id}`, shared(...peersOf(id).map(disk))),
      sharedLesson: this.#plant(`a shared lesson of ${id}`, shared(disk(HUB))),
    }
  }

  /** Gives the canaries that `content` holds. */
  search(place: string, content: string | Buffer) {
    const found = this.all.filter(({ text }) => content.includes(text))
    for (const { seen } of found) if (!seen.includes(place)) seen.push(place)
    return found.map(({ text }) => text)
  }

  /** Every byte, the database's log and free pages included. */
  searchFiles({ id, folder, logFile }: Machine) {
    this.search(PLACES.log(id), readFileSync(logFile))
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
      try {
        if (name !== 'filler') this.search(PLACES.disk(id), readFileSync(join(folder, name)))
      } catch (error) {
        if (!['EISDIR', 'ENOENT'].includes(error.code)) throw error
      }
    }
  }

  #plant(name: string, { words = 1, allowed = [], expected = [] }) {
    const text = Array.from({ length: words }, this.#random.word).join('')
    this.all.push({ name, text, allowed, expected, seen: [] })
    return text
  }
}

const everywhere = (place: (id: string) => string) => MACHINES.map(place)
