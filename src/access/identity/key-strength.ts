import { HerculesError } from '../../base/errors.ts'
import { texts } from '../texts.ts'

const SHORTEST = 16
const FEWEST_SURPRISES = 8
/** The orders in which people type characters when they make a key up. */
const RUNS = 'abcdefghijklmnopqrstuvwxyz 01234567890 qwertyuiop asdfghjkl zxcvbnm'

/** Whether a key is short, repeats itself, or is mostly runs such as 1234 and qwerty. */
export function isGuessable(key: string): boolean {
  const text = key.toLowerCase()
  const period = (text + text).indexOf(text, 1)
  const pairs = Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2))
  const surprises = new Set(pairs.filter(pair => pair[0] !== pair[1] && !RUNS.includes(pair)))
  return period < SHORTEST || surprises.size < FEWEST_SURPRISES
}

/** `name` says where the key came from. */
export function checkOwnerKey(key: string, name: string): string {
  if (!isGuessable(key)) return key
  throw new HerculesError('WEAK_KEY', texts.weakOwnerKey({ name, shortest: SHORTEST }))
}
