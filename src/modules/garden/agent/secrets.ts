/** Finds text that looks like a secret, and says where it is without repeating it. */
import { HerculesError } from '../../../base/errors.ts'
import { texts } from '../texts.ts'

export type IsOwnSecret = (text: string) => boolean

const MAX_PLACES = 5
const RANDOM_FROM_LENGTH = 24

const PASSWORD = String.raw`pass(?:word|phrase|code|wd)|pwd|psk|парол\p{L}{1,2}|пин-?код|pin[ _-]?code`
const KEY = String.raw`token|secret|(?:api|access|secret|private|mesh|owner|auth)[ _-]?key|токен|секрет|(?:api|апи)[ -]ключ`
/** Matches the middle of "The password for the shed is …" or "Пароль от роутера: …". */
const WHOSE = String.raw`(?: (?:for|to|of|от|для|к|на)(?: [^\s:=]{1,30}){1,3}?)?`
const IS = String.raw`["'*\x60]{0,3}(?: ?[:=]| [-–—] | (?:is|was|это) )[\s"'*\x60«“]{0,6}`
/** Matches a placeholder, or words that only talk about a secret, such as "is not set". */
const HARMLESS = String.raw`["'<{$*…[]|\.\.\.|x{3}|(?:not|never|in|on|at|a|an|the|set|kept|stored|required|needed|optional|wrong|too|see|ask|your|не|в|на|у|см)(?![\p{L}\d])`

const SHAPES: readonly (readonly [string, RegExp, ((found: string) => boolean)?])[] = [
  ['a private key', /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/g],
  ['an address with a password', /:\/\/[^\s/:@]{0,100}:(?![<{$*])[^\s/@]{1,200}@/g],
  [
    'an access token',
    /(?<![\w-])(?:(?:AKIA|ASIA)[A-Z\d]{16}|(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|hk_|hf_|AIza|AQVN|y[0-3]_|t1\.)[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}|(?:bot)?\d{8,10}:[\w-]{30,})/g,
    found => /[\dA-Z]/.test(found.slice(3)),
  ],
  ['an access token', /\b(?:Bearer|Basic) [\w.+/=-]{16,}/g, found => /\d|=|[a-z][A-Z]/.test(found)],
  [
    'a password',
    new RegExp(String.raw`(?<!\p{L})(?:${PASSWORD})${WHOSE}${IS}(?!${HARMLESS})[^\s"'*\x60«“]\S{2,}`, 'giu'),
  ],
  ['a password', new RegExp(String.raw`(?<!\p{L})(?:${PASSWORD}) (?=\S{0,40}\d)\S{4,}`, 'giu')],
  ['a key', new RegExp(String.raw`(?:${KEY})${WHOSE}${IS}(?!${HARMLESS})(?=\S{0,80}[\d_])\S{8,}`, 'giu')],
  ['a key', new RegExp(String.raw`(?:${KEY}|_key)["']? ?[:=] ?["']?(?!${HARMLESS})[\w-]{12,}`, 'giu')],
  [
    'a door code or a PIN',
    /(?<!\p{L})(?:PIN|(?:[Dd]oor|[Aa]larm|[Gg]ate|[Ll]ock) code|[Кк]од (?:от )?(?:двери|замка|ворот))(?: is| —| -|:| =)? ?\d{4,}/gu,
  ],
  ['a card number', /(?<![\d.,-]|\d )(?:[2-6]\d{15}|[2-6]\d{3}(?:[ -]\d{4}){3})(?![ -]?\d)/g, passesLuhn],
  ['a random key', new RegExp(String.raw`[A-Za-z\d+_=-]{${RANDOM_FROM_LENGTH},}`, 'g'), looksRandom],
]

/** Each place reads like "line 3, column 14 looks like a password". */
export function secretsIn(text: string, isOwnSecret: IsOwnSecret): string[] {
  const plain = text.normalize('NFKC').replace(/\p{Cf}/gu, '')
  const places = plain.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === '') return []
    if (isOwnSecret(line)) return [`line ${index + 1} holds one of this machine's keys`]
    const [found] = SHAPES.flatMap(([what, shape, confirms]) => {
      const match = [...line.matchAll(shape)].find(([matched]) => confirms?.(matched) ?? true)
      return match ? [`line ${index + 1}, column ${match.index + 1} looks like ${what}`] : []
    })
    return found ?? []
  })
  const wrapped = places.length === 0 && isOwnSecret(plain.replace(/\s/g, ''))
  return wrapped ? ["one of this machine's keys is split by a space or a line break"] : places
}

/** Searches every text in a JSON value, and gives each place with its path. */
export function secretsInJson(
  value: unknown,
  isOwnSecret: IsOwnSecret,
  path: readonly string[] = [],
): string[] {
  if (typeof value === 'string')
    return secretsIn(value, isOwnSecret).map(place => `in ${path.join('.')}, ${place}`)
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, inner]) =>
    secretsIn(key, isOwnSecret).length > 0
      ? [`a name in ${path.join('.') || 'it'} looks like a secret`]
      : secretsInJson(inner, isOwnSecret, [...path, key]),
  )
}

export function refuseSecrets(places: readonly string[]): void {
  if (places.length === 0) return
  const more = places.length > MAX_PLACES ? `, and ${places.length - MAX_PLACES} more` : ''
  const where = places.slice(0, MAX_PLACES).join('; ') + more
  throw new HerculesError('LOOKS_SECRET', texts.looksSecret({ where }))
}

/** A name has long runs of letters and of digits, while a key keeps changing between them. */
function looksRandom(word: string): boolean {
  if (/[\da-f]{32}/i.test(word)) return /\d/.test(word) && /[a-f]/i.test(word)
  const changes = word.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-z])|\d(?=[A-Z])/g)?.length ?? 0
  const isUuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i.test(word)
  return !isUuid && changes >= word.length / 4 && (word.match(/[-_]/g)?.length ?? 0) <= word.length / 10
}

function passesLuhn(number: string): boolean {
  const digits = (number.match(/\d/g) ?? []).map(Number)
  return (
    digits.reduce((sum, digit, at) => sum + (at % 2 ? digit : ((2 * digit) % 10) + Number(digit > 4)), 0) %
      10 ===
    0
  )
}
