/** A question that travels through the hub, and its answer. */
import * as v from 'valibot'
import { MAX_MESSAGE_LENGTH } from '../../../base/protocol/limits.ts'
import { agentId, listUpTo, textUpTo } from './item.ts'
import { PROXY_MODES, RAW_LOG_ACCESS } from './link.ts'

const MAX_TARGETS = 8
export const MAX_ANSWER_LENGTH = 4000
/**
 * Long enough for any model's own `timeout`. An agent has less time than the hub, and the hub less than its caller,
 * so each can still report.
 */
export const PROXY_TIMEOUTS_MS = { agent: 1_100_000, comparison: 650_000, hub: 1_800_000 }

const ASKABLE = [...PROXY_MODES, RAW_LOG_ACCESS] as const

export const modeSchema = v.pipe(
  v.string('Expected text'),
  v.description(`One of: ${PROXY_MODES.join(', ')}`),
  v.transform(mode =>
    mode
      .trim()
      .toLowerCase()
      .replace(/[\s_–—]/g, '-'),
  ),
  v.picklist(ASKABLE, `Write one of ${PROXY_MODES.join(', ')}`),
)

export const querySchema = v.pipe(textUpTo(MAX_MESSAGE_LENGTH), v.regex(/\S/, 'It is empty'))

export const proxyRequestSchema = v.strictObject({
  /** This is only a note for whoever reads the file. The credential decides who the asker is. */
  from_agent: v.optional(textUpTo(64)),
  /** `base` asks the agent's own base, with no hub. */
  to: v.optional(textUpTo(64)),
  target: v.optional(
    v.union(
      [agentId, listUpTo(agentId, MAX_TARGETS)],
      `Give an agent's id, or a list of up to ${MAX_TARGETS}`,
    ),
  ),
  mode: v.optional(modeSchema, 'search-only'),
  query: querySchema,
  privacy: v.optional(textUpTo(200)),
  expected_answer: v.optional(textUpTo(500)),
})

export type ProxyRequest = v.InferOutput<typeof proxyRequestSchema>

const sentence = textUpTo(1000)

export const answerSchema = v.object({
  source: textUpTo(64),
  status: v.picklist(['answered', 'nothing-found', 'refused', 'no-answer']),
  answer: textUpTo(MAX_ANSWER_LENGTH),
  /** The lessons behind it, each as `SOURCE/ID`. */
  links: listUpTo(textUpTo(200), 64),
  limitations: listUpTo(sentence, 32),
})

export type Answer = v.InferOutput<typeof answerSchema>

export const comparisonSchema = v.object({
  agreements: listUpTo(v.object({ point: sentence, sources: listUpTo(textUpTo(64), MAX_TARGETS) }), 20),
  disagreements: listUpTo(
    v.object({
      point: sentence,
      positions: listUpTo(v.object({ source: textUpTo(64), says: sentence }), MAX_TARGETS),
    }),
    20,
  ),
})

export type Comparison = v.InferOutput<typeof comparisonSchema>

/** An answer from several agents also has each one's own. */
export interface ProxyResponse extends Answer, Partial<Comparison> {
  readonly sources?: string[]
  readonly answers?: Answer[]
  readonly did_not_answer?: { source: string; reason: string }[]
}

export function noAnswer(source: string, status: Exclude<Answer['status'], 'answered'>, why: string): Answer {
  return { source, status, answer: why, links: [], limitations: [why] }
}

/** Returns the refusal of a mode, or undefined if the mode is granted. */
export function refusalOf(source: string, mode: string, granted: readonly string[]): Answer | undefined {
  if (mode === RAW_LOG_ACCESS) return noAnswer(source, 'refused', `${RAW_LOG_ACCESS} is never granted.`)
  if (granted.includes(mode)) return undefined
  return noAnswer(
    source,
    'refused',
    `${source} does not allow ${mode}. It allows ${granted.join(', ') || 'no mode'}.`,
  )
}

/** `private` keeps a request on its device, and `public` asks only for what anyone may see. Other words are a wish. */
export function privacyOf({ privacy = '' }: Pick<ProxyRequest, 'privacy'>): 'private' | 'public' | undefined {
  const word = /^\W*(private|public)([\s_-]only)?\W*$/i.exec(privacy)?.[1]?.toLowerCase()
  return word === 'private' || word === 'public' ? word : undefined
}
