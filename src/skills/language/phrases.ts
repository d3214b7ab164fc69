/** The phrases that the grammar cannot list: the owner's names for outputs, channels and places. */
import { type ChannelNames, nameChannels, type NamedSensor } from './channel-names.ts'
import type { Match, Phrases } from './match.ts'
import { type NamedOutput, nameOutputs, type OutputFit, type OutputNames } from './output-names.ts'
import { createLexicon } from './terms.ts'
import { PLACE_WORDS, QUANTITY_WORDS } from './thesaurus.ts'
import type { Token } from './tokens.ts'

export interface Devices {
  readonly sensors: readonly NamedSensor[]
  readonly outputs: readonly NamedOutput[]
  /** Where they are: the agent's own name and id. A sentence about any other place is not understood. */
  readonly places?: readonly string[]
}

export interface Phrase {
  readonly outputs?: OutputFit
  readonly channels?: readonly string[]
}

export interface Names {
  readonly outputs: OutputNames
  readonly channels: ChannelNames
  phrasesIn(tokens: readonly Token[]): Phrases<Phrase>
}

const MAX_NAME_WORDS = 10

export function learnNames(devices: Devices): Names {
  const lexicon = createLexicon()
  const outputs = nameOutputs(devices.outputs, lexicon)
  const channels = nameChannels(devices.sensors, lexicon)
  const places = (devices.places ?? []).map(place => lexicon.learn(place))

  function output(words: readonly string[]): Phrase | undefined {
    const fit = outputs.find(words)
    return fit && { outputs: fit }
  }

  function channel(words: readonly string[]): Phrase | undefined {
    const ids = channels.find(words)
    return ids.length > 0 ? { channels: ids } : undefined
  }

  /** A channel named by its quantity: "how much CO2" asks for a reading, "how much water" may not. */
  function measure(words: readonly string[]): Phrase | undefined {
    const isMeasure = (term: string): boolean =>
      term in QUANTITY_WORDS || ['dust', 'light', 'mains'].includes(term)
    return lexicon.termsOf(words)?.some(isMeasure) ? channel(words) : undefined
  }

  /** "North greenhouse" is also "the greenhouse", but "Greenhouse 2" is not "2". */
  function place(words: readonly string[]): Phrase | undefined {
    const terms = lexicon.termsOf(words) ?? []
    const isHere = places.some(
      name =>
        name.head !== undefined &&
        (name.isSpelled(words) ||
          (terms.every(term => name.terms.includes(term)) &&
            terms.some(term => term === name.head || term in PLACE_WORDS))),
    )
    return isHere ? {} : undefined
  }

  return {
    outputs,
    channels,
    phrasesIn: tokens => ({
      output: spans(tokens, output),
      channel: spans(tokens, channel),
      measure: spans(tokens, measure),
      place: spans(tokens, place),
    }),
  }
}

/** A name has no pause inside, and one long name outweighs two short ones. */
function spans(
  tokens: readonly Token[],
  recognise: (words: readonly string[]) => Phrase | undefined,
): (at: number) => readonly Match<Phrase>[] {
  const known: Match<Phrase>[][] = []
  function startingAt(at: number): Match<Phrase>[] {
    const ahead = tokens.slice(at, at + MAX_NAME_WORDS)
    const pause = ahead.findIndex((token, i) => i > 0 && token.afterPause)
    const words = ahead.slice(0, pause < 0 ? undefined : pause).map(token => token.word)
    return words.flatMap((_, last) => {
      const phrase = recognise(words.slice(0, last + 1))
      return phrase ? [{ end: at + last + 1, marks: [phrase], weight: (last + 1) ** 2 }] : []
    })
  }
  return at => (known[at] ??= startingAt(at))
}
