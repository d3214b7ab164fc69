/** What the garden holds: lessons and skill packages, in one shape. */
import { hash } from 'node:crypto'
import * as v from 'valibot'
import { HerculesError } from '../../../base/errors.ts'
import { texts } from '../texts.ts'

export const VISIBILITIES = ['private', 'hub', 'friends', 'public'] as const
export const MAX_LESSON_LENGTH = 16_000
export const MAX_TITLE_LENGTH = 120
const MAX_BUNDLE_BYTES = 64 * 1024
const MAX_FRIENDS = 100

export function textUpTo(most: number): v.GenericSchema<string> {
  return v.pipe(v.string('Expected text'), v.maxLength(most, `It is over ${most} characters`))
}

export function listUpTo<Each extends v.GenericSchema>(
  each: Each,
  most: number,
): v.GenericSchema<v.InferInput<Each>[], v.InferOutput<Each>[]> {
  return v.pipe(v.array(each), v.maxLength(most, `It has over ${most} entries`))
}

export const agentId = v.pipe(
  v.string("Expected an agent's id"),
  v.trim(),
  v.toLowerCase(),
  v.regex(/^[a-z\d][\w-]{0,63}$/, "An agent's id has only Latin letters, digits and -"),
)

export const itemId = v.pipe(
  v.string('Expected text'),
  v.regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,79}$/u, 'Write up to 80 letters, digits, dots, - and _'),
)

export const friendsSchema = listUpTo(agentId, MAX_FRIENDS)

/** A title must be one line, so that it cannot fake further lines in a list or in the owner's inbox. */
const line = v.pipe(
  textUpTo(MAX_TITLE_LENGTH),
  v.transform(text => oneLine(text)),
)

export const itemSchema = v.object({
  kind: v.picklist(['lesson', 'skill']),
  id: itemId,
  source_agent: agentId,
  title: line,
  topic: line,
  /** A lesson's Markdown, or a skill's description and triggers. */
  text: textUpTo(MAX_LESSON_LENGTH),
  visibility: v.picklist(VISIBILITIES),
  friends: friendsSchema,
  safe_to_import: v.boolean(),
  requires_approval: v.boolean(),
  contains_private_context: v.boolean(),
  bundle: v.optional(
    v.pipe(
      v.unknown(),
      v.check(
        bundle => Buffer.byteLength(JSON.stringify(bundle)) <= MAX_BUNDLE_BYTES,
        `It is over ${MAX_BUNDLE_BYTES} bytes`,
      ),
    ),
  ),
})

export type Item = v.InferOutput<typeof itemSchema>
export type Visibility = Item['visibility']

/** An item in a list. It never says who the publisher's friends are. */
export const listedSchema = v.object({
  /** `SOURCE/ID`: how it is cited, and what a `skill_id` argument takes. */
  skill_id: textUpTo(200),
  ...v.omit(itemSchema, ['text', 'friends', 'bundle', 'contains_private_context']).entries,
  excerpt: textUpTo(1000),
  published_at: textUpTo(40),
})

export type Listed = v.InferOutput<typeof listedSchema>

export function isPrivate(item: Pick<Item, 'visibility' | 'contains_private_context'>): boolean {
  return item.visibility === 'private' || item.contains_private_context
}

export function checkImportable({ safe_to_import }: Pick<Item, 'safe_to_import'>): void {
  if (safe_to_import) return
  throw new HerculesError('FORBIDDEN', texts.readOnly)
}

export function linkTo({ source_agent, id }: Pick<Item, 'source_agent' | 'id'>): string {
  return `${source_agent}/${id}`
}

export function oneLine(text: string): string {
  return text.replace(/(?:(?!\u200c|\u200d)[\s\p{Cc}\p{Cf}])+/gu, ' ').trim()
}

/** The same content has the same id, on an agent and on its hub. */
export function proposalIdOf(item: Item): string {
  const content = JSON.stringify([linkTo(item), item.kind, item.title, item.topic, item.text, item.bundle])
  return hash('sha256', content).slice(0, 16)
}
