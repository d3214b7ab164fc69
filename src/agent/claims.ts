/**
 * A model can say that it switched something when it did not. So its sentences about outputs are removed,
 * and the guard's own account takes their place.
 */
import { outputLabel } from '../profile/labels.ts'
import type { BaseProfile } from '../profile/profile.ts'
import { fold } from '../runtime/language.ts'
import { stem } from '../runtime/stem.ts'

/** Says that something was switched or done, whatever the sentence names. */
const DEED = new RegExp(
  [
    String.raw`\b(turn|switch|shut|power|put)\w* (\S+ ){0,4}(on|off|down)\b`,
    String.raw`\b(it|they|both|everything|all)('s|'re| is| are| has been| have been)( \w+)? (on|off|open|closed|running)\b`,
    String.raw`\b(started|stopped|(de)?activated|enabled|disabled|opened|closed|watered|watering now|done|all set)\b`,
    String.raw`(?<!\p{L})(в|вы|от|пере)ключ(ил|[аи][юл]|ен|у(?!\p{L}))`,
    String.raw`(?<!\p{L})((от|за)кры[лт]|запу(стил|щен|скаю)|останов(ил|лен)|поли(л|т[аоы]?(?!\p{L})|ваю)|готово|сделано|выполнено)`,
  ].join('|'),
  'u',
)

/** Gives the state of whatever the sentence names. */
const STATE =
  /\b(on|off|open|shut|runs?|ran|running|working|going|idle|(in)?active|now|currently|already|still)\b|работа|(?<!\p{L})(гор|сто)[ия]т|кача|кру[тч]|сейчас|уже/u

export interface Vetted {
  /** The model's text without its claims. */
  readonly text: string
  readonly removedAny: boolean
}

export class ClaimFilter {
  /** For each output, the stems of each of its names. */
  readonly #names: ReadonlyMap<string, readonly (readonly string[])[]>

  constructor(profile: BaseProfile) {
    const namesOf = profile.outputs.map(output => {
      const kind = output.kind === 'switch' ? [] : [output.kind]
      const names = [output.id, ...output.names, ...kind, outputLabel(profile, output, 'ru')]
      return [output.id, names.map(stemsOf)] as const
    })
    this.#names = new Map(namesOf)
  }

  outputsNamedIn(text: string): string[] {
    const said = new Set(stemsOf(text))
    const isSaid = (name: readonly string[]): boolean => name.every(word => said.has(word))
    return [...this.#names].filter(([, names]) => names.some(isSaid)).map(([id]) => id)
  }

  /** With `strict`, a sentence goes merely for naming an output. */
  vet(text: string, strict: boolean): Vetted {
    const sentences = text.split(/(?<=[.!?…]\s|\n)/)
    const kept = sentences.filter(sentence => {
      const folded = fold(sentence)
      if (this.#names.size > 0 && DEED.test(folded)) return false
      return !(strict || STATE.test(folded)) || this.outputsNamedIn(sentence).length === 0
    })
    return { text: kept.join('').trim(), removedAny: kept.length < sentences.length }
  }
}

function stemsOf(text: string): string[] {
  return (fold(text).match(/[\p{L}\p{N}]+/gu) ?? []).map(stem)
}
