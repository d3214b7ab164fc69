import * as v from 'valibot'
import { defineTool, type Tool, type ToolContext } from '../../assistant/tools/tool.ts'
import { HerculesError } from '../../base/errors.ts'
import { wordsOf } from '../../base/words.ts'
import { type Fact, type Facts, MAX_FACT_LENGTH } from './facts.ts'
import { texts } from './texts.ts'

const FACTS_AT_ONCE = 10

const text = v.pipe(
  v.string(),
  v.trim(),
  v.maxLength(MAX_FACT_LENGTH, `It is over ${MAX_FACT_LENGTH} characters`),
)
export const factText = v.pipe(text, v.minLength(1, 'It is empty'))

export function remember(facts: Facts): Tool<{ fact: string }, { remembered: string }> {
  return defineTool({
    name: 'remember',
    permission: 'remember',
    description: 'Stores a fact that the person wants kept, in their own words.',
    triggers: ['remember that the key is in the shed', 'запомни, что ключ в сарае'],
    input: v.strictObject({ fact: factText }),
    hints: { destructive: false },
    write: { summary: ({ fact }) => texts.remember({ fact }) },
    async run({ fact }, { caller, effects }) {
      effects.privateUses++
      await facts.remember(fact, caller.id)
      return { remembered: fact }
    },
  })
}

export interface Recalled {
  readonly facts: Fact[]
  /** The facts that match part of the query. They are given only if `facts` is empty. */
  readonly partlyMatching?: Fact[]
}

export function recall(facts: Facts): Tool<{ query: string }, Recalled> {
  return defineTool({
    name: 'recall',
    permission: 'recall',
    description:
      'Finds the stored facts that have all of these words. An empty query lists the newest. Those under partlyMatching lack some of the words, and may be about something else.',
    triggers: ['what do you remember about the key?', 'что ты помнишь про ключ?'],
    input: v.strictObject({ query: text }),
    run({ query }, context): Recalled {
      const sight = { withPrivate: seesPrivate(context) }
      const found = facts.recall(query, FACTS_AT_ONCE, sight)
      const partlyMatching = found.length > 0 ? [] : facts.similar(query, FACTS_AT_ONCE, sight)
      const quoted = [...found, ...partlyMatching]
      context.effects.quotedFact ||= quoted.length > 0
      if (quoted.some(fact => fact.state === 'private')) context.effects.privateUses++
      return { facts: found, ...(partlyMatching.length > 0 && { partlyMatching }) }
    },
  })
}

interface Forgetting {
  readonly query: string
  readonly id?: number | undefined
}

export interface Forgotten {
  readonly forgotten?: Fact
  readonly candidates: Fact[]
}

export function forget(facts: Facts): Tool<Forgetting, Forgotten> {
  return defineTool({
    name: 'forget',
    permission: 'remember',
    description:
      'Deletes the one stored fact that has these words. If several do, it lists them and deletes none: then give the id of one as well.',
    triggers: ['forget about the key', 'забудь про ключ'],
    input: v.strictObject({ query: factText, id: v.optional(v.pipe(v.number(), v.integer())) }),
    write: {
      bind(input, context) {
        const [fact, other] = factsMeant(facts, input, context)
        return fact && !other ? { query: fact.text, id: fact.id } : undefined
      },
      summary: ({ query }) => texts.forget({ fact: query }),
    },
    async run(input, context): Promise<Forgotten> {
      const candidates = factsMeant(facts, input, context)
      const [forgotten, other] = candidates
      if (!forgotten && context.approved) throw new HerculesError('NOT_FOUND', texts.forgottenAlready)
      if (!forgotten || other) return { candidates }
      await facts.remove(forgotten.id)
      context.effects.forgotFact = true
      return { forgotten, candidates: [] }
    },
  })
}

/** The facts that a `forget` could mean. If the query quotes a fact in full, it means only that one. */
function factsMeant(facts: Facts, { query, id }: Forgetting, context: ToolContext): Fact[] {
  context.effects.privateUses++
  const sight = { withPrivate: seesPrivate(context) }
  const fitting = facts.recall(query, FACTS_AT_ONCE, sight)
  if (id !== undefined) {
    // The words must fit as well, so that an id which a model made up deletes nothing.
    const fact = facts.get(id, sight)
    return fact && (isQuoted(fact, query) || fitting.some(each => each.id === id)) ? [fact] : []
  }
  const quoted = fitting.find(fact => isQuoted(fact, query))
  return quoted ? [quoted] : fitting
}

export function isQuoted(fact: Pick<Fact, 'text'>, words: string): boolean {
  return wordsOf(fact.text).join(' ') === wordsOf(words).join(' ')
}

/** Private facts are kept from another caller's model, since this agent cannot know who hosts it. */
function seesPrivate({ caller, request }: ToolContext): boolean {
  return caller.can('read_private') || !request.origin?.byModel
}
