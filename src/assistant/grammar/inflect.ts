/**
 * The forms of a noun or an adjective. They are generated, not stemmed: a stemmer would also take
 * "pumped" for a pump and "светит" for свет. Forms that do not exist do no harm, as nobody types them.
 */

const NOUN_ENDINGS = ['', ...'а я у ю е ы и о ь й ом ем ой ей ою ью ов ев ам ям ами ями ах ях'.split(' ')]
const ADJECTIVE_ENDINGS =
  'ый ий ой ая яя ое ее ые ие ого его ому ему ым им ом ем ей ую юю ых их ыми ими'.split(' ')
const ADJECTIVE = /(?<=...)(ый|ий|ой|ая|яя|ое|ее|ые|ого|его|ых|(?<=[гкхжшчщ]|[дхжн]н)ие)$/
const CONSONANT = '[бвгджзклмнпрстфхцчшщ]'
/** Matches a vowel that drops out in other forms: котел → котла, потолок → потолка. */
const VOWEL_THAT_DROPS = new RegExp(`(?<=.${CONSONANT})[ое](?=[клнрц]$)`)
/** Matches where other forms insert a vowel: лампочка → лампочек, окно → окон. */
const GAP_THAT_FILLS = new RegExp(`(?<=${CONSONANT})(?=[кн]$)`)

export function isRussian(word: string): boolean {
  return /\p{Script=Cyrillic}/u.test(word)
}

export function isRussianAdjective(word: string): boolean {
  return ADJECTIVE.test(word)
}

/** Lists the forms of a word that `fold` has normalised. Short words, like the A in "pump A", have one. */
export function formsOf(word: string): ReadonlySet<string> {
  if (word.length < 3 || !/^\p{L}+$/u.test(word)) return new Set([word])
  return new Set([word, ...(isRussian(word) ? russianForms(word) : englishForms(word))])
}

function englishForms(word: string): string[] {
  if (word.endsWith('ies')) return [`${word.slice(0, -3)}y`]
  if (/(ch|sh|x|ss|o)es$/.test(word)) return [word.slice(0, -2)]
  if (/[^su]s$/.test(word)) return [word.slice(0, -1)]
  if (/[^aeiou]y$/.test(word)) return [`${word.slice(0, -1)}ies`]
  return [/(ch|sh|x|s|to)$/.test(word) ? `${word}es` : `${word}s`]
}

function russianForms(word: string): string[] {
  if (isRussianAdjective(word)) return ADJECTIVE_ENDINGS.map(ending => word.replace(ADJECTIVE, ending))
  const base = word.replace(/[аяуюеыиоьй]$/, '')
  const bases = new Set([base, base.replace(VOWEL_THAT_DROPS, '')])
  const forms = ['е', 'о'].map(vowel => base.replace(GAP_THAT_FILLS, vowel))
  for (const start of bases) for (const ending of NOUN_ENDINGS) forms.push(start + ending)
  return forms
}
