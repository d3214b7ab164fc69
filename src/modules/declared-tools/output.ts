/** Cleans, masks and shortens a tool's output before a model sees it. */
import { MASK } from '../../base/profile/secrets.ts'

/** The length is measured as JSON, and stays under the 6000 characters at which the planner cuts blindly. */
export const MAX_OUTPUT_LENGTH = 5000
export const MAX_EXCERPT_LENGTH = 500
/** Servers may echo only part of a key, so this many of its characters in a row are masked too. */
const TELLING_LENGTH = 8

export interface Clipped {
  readonly text: string
  readonly truncated?: true
}

export function clip(text: string, limit = MAX_OUTPUT_LENGTH): Clipped {
  let [end, size] = [0, 0]
  for (const character of text) {
    size += JSON.stringify(character).length - 2
    if (size > limit) return { text: text.slice(0, end), truncated: true }
    end += character.length
  }
  return { text }
}

/** Masks each secret, and any part of one that is long enough to give it away. */
export function withoutSecrets(text: string, secrets: readonly string[]): string {
  const hidden = new Uint8Array(text.length)
  for (const secret of secrets) {
    const length = Math.min(secret.length, TELLING_LENGTH)
    for (let start = 0; start + length <= secret.length; start++) {
      const piece = secret.slice(start, start + length)
      for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + 1))
        hidden.fill(1, at, at + length)
    }
  }
  if (!hidden.includes(1)) return text
  return text.replace(/[^]/g, (character, at: number) =>
    hidden[at] ? (hidden[at - 1] ? '' : MASK) : character,
  )
}

/** Masks words that hold the agent's own secrets. `isOwnSecret` says only yes or no, so this bisects. */
export function withoutOwnSecrets(text: string, isOwnSecret: (text: string) => boolean): string {
  const search = (words: readonly string[]): string => {
    const whole = words.join('')
    if (!isOwnSecret(whole)) return whole
    if (words.length === 1) return MASK
    const middle = words.length >> 1
    const masked = search(words.slice(0, middle)) + search(words.slice(middle))
    // A pass phrase can span both halves, so the joined text is checked again.
    return isOwnSecret(masked) ? MASK + whole.replace(/[^\n]/g, '') : masked
  }
  return search(text.split(/([\s"]+)/))
}
