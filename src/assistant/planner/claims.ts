/**
 * A model can say that it switched or stored something when it did not. So such sentences are removed, and
 * the request's own records take their place. False claims can be worded in endless ways, so a sentence about
 * an output is kept only if it is recognised as harmless.
 */
import { channelLabel, opens } from '../../base/profile/labels.ts'
import type { BaseProfile, OutputConfig } from '../../base/profile/profile.ts'
import { fold } from '../../base/language.ts'
import { wordsOf } from '../../base/words.ts'
import { formsOf } from '../grammar/inflect.ts'
import { APPLIANCE_WORDS, KIND_WORDS } from '../grammar/thesaurus.ts'
import { channelsOf } from '../tools/choices.ts'
import {
  AS_THINGS_STAND,
  ASKS_ADVICE,
  DEED,
  HARMLESS,
  JUST_NOW,
  OPENING,
  ORDERS_RECORD,
  RECORD_DEED,
  REFERS_BACK,
  STATE,
  SUPPOSING,
  UNDER_WAY,
  WORK,
} from './claim-words.ts'

const CLAUSE_BREAK = /[,;:()—–|]| - | (?:and|but|so|because|since|as|while|и|но|а|ведь) /

/** The forms of each word of a name. */
type Name = readonly ReadonlySet<string>[]

export interface Vetted {
  /** The model's text without its claims. */
  readonly text: string
  /** What the removed sentences spoke of. */
  readonly removed: ReadonlySet<Subject>
}

type Subject = 'output' | 'record'

export class ClaimFilter {
  readonly #outputs: readonly { id: string; names: readonly Name[]; work: RegExp | undefined }[]
  readonly #channels: readonly { binary: boolean; names: readonly Name[] }[]
  readonly #anyOpens: boolean

  /** `elsewhere` lists other agents' outputs. */
  constructor(profile: BaseProfile, elsewhere: readonly Pick<OutputConfig, 'id' | 'names' | 'kind'>[] = []) {
    const outputs = [...profile.outputs, ...elsewhere]
    this.#outputs = outputs.map(({ id, names, kind }) => {
      const work = WORK[kind]
      const synonyms = `${KIND_WORDS[kind]}, ${kind === 'pump' ? APPLIANCE_WORDS.watering : id}`.split(/,\s+/)
      return { id, work, names: [id, ...names, ...synonyms].filter(name => !isOnly(work, name)).map(nameOf) }
    })
    this.#channels = channelsOf(profile).map(({ id, names, quantity, binary }) => {
      const labels = [channelLabel(profile, id, 'en'), channelLabel(profile, id, 'ru')]
      return { binary, names: [...names, quantity, ...labels.flatMap(wordsOf)].map(nameOf) }
    })
    this.#anyOpens = outputs.some(({ id, kind, names }) => kind === 'valve' || opens([id, ...names]))
  }

  outputsNamedIn(text: string): string[] {
    const clauses = sentencesOf(text).flatMap(clausesOf)
    const isAbout = (clause: string, { names, work }: { names: readonly Name[]; work?: RegExp }): boolean =>
      isNamed(names, clause) || (!!work?.test(clause) && (UNDER_WAY.test(clause) || DEED.test(clause)))
    return this.#outputs.filter(output => clauses.some(it => isAbout(it, output))).map(({ id }) => id)
  }

  /**
   * `strict` is for the answer to an order, where even "Sure thing!" is a claim: only readings, advice and
   * questions stay. `request` is what the model was asked.
   */
  vet(text: string, strict: boolean, request = ''): Vetted {
    const advises = !strict && asksAdvice(request)
    let ofOutput = this.outputsNamedIn(request).length > 0
    const speaksOfOutput = (clauses: readonly string[]): boolean => {
      const named = clauses.filter(clause => this.outputsNamedIn(clause).length > 0)
      const refersBack = ofOutput && REFERS_BACK.test(clauses[0] ?? '')
      const aboutOutput = [...(refersBack ? clauses.slice(-1) : []), ...named]
      ofOutput ||= named.length > 0
      const asserted = advises ? clauses.filter(clause => !isSupposed(clause)) : clauses
      if (asserted.some(clause => this.#isDeed(clause))) return true
      const stays = strict
        ? named.length === 0 && clauses.every(it => isHarmless(it) || this.#isReading(it))
        : aboutOutput.every(clause => isHarmless(clause) || (advises && isGeneral(clause)))
      return !stays
    }
    const removed = new Set<Subject>()
    const kept = sentencesOf(text).filter(sentence => {
      const clauses = clausesOf(sentence)
      const [output, record] = [speaksOfOutput(clauses), clauses.some(clause => RECORD_DEED.test(clause))]
      if (output) removed.add('output')
      if (record) removed.add('record')
      return !output && !record
    })
    return { text: kept.join('').trim(), removed }
  }

  #isDeed(clause: string): boolean {
    if (this.#anyOpens && OPENING.test(clause)) return true
    return DEED.test(clause) && !(this.#namesChannel(clause, true) && !/^(i|we|я)(?!\p{L})/u.test(clause))
  }

  #isReading(clause: string): boolean {
    return this.#namesChannel(clause, true) || (/\d/.test(clause) && this.#namesChannel(clause, false))
  }

  #namesChannel(clause: string, binary: boolean): boolean {
    return this.#channels.some(channel => channel.binary === binary && isNamed(channel.names, clause))
  }
}

export function asksAdvice(request: string): boolean {
  return clausesOf(request).some(clause => ASKS_ADVICE.test(clause))
}

export function ordersRecord(request: string): boolean {
  return sentencesOf(request)
    .flatMap(clausesOf)
    .some(clause => ORDERS_RECORD.test(clause))
}

function isSupposed(clause: string): boolean {
  return SUPPOSING.test(clause) && !JUST_NOW.test(clause)
}

/** Whether the clause holds whatever the output is doing now, like "the fan keeps the leaves dry". */
function isGeneral(clause: string): boolean {
  return isSupposed(clause) || !(JUST_NOW.test(clause) || STATE.test(clause))
}

function isHarmless(clause: string): boolean {
  return HARMLESS.test(clause) && !AS_THINGS_STAND.test(clause)
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?…][*_"”»)]*\s|\n)/)
}

/** Splits a sentence into folded clauses, without Markdown, emoji and invisible characters. */
function clausesOf(sentence: string): string[] {
  return fold(sentence)
    .replace(/\p{Cf}/gu, '')
    .replace(/(?<=\d),(?=\d)/g, '.')
    .split(CLAUSE_BREAK)
    .map(clause => clause.match(/[\p{L}\p{N}]+(?:'\p{L}+)?/gu)?.join(' ') ?? '')
    .filter(clause => clause !== '')
}

function nameOf(name: string): Name {
  return wordsOf(name).map(formsOf)
}

function isNamed(names: readonly Name[], clause: string): boolean {
  const words = wordsOf(clause)
  return names.some(name => name.every(forms => words.some(word => forms.has(word))))
}

function isOnly(pattern: RegExp | undefined, name: string): boolean {
  return pattern?.exec(fold(name))?.[0] === fold(name)
}
