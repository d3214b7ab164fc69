/** Reads a lesson in Markdown with front matter. If its visibility is in doubt, it is private. */
import { hash } from 'node:crypto'
import * as v from 'valibot'
import { stringify } from 'yaml'
import { flag } from '../../../base/profile/fields.ts'
import { HerculesError } from '../../../base/errors.ts'
import { clipped } from '../../../base/clipped.ts'
import {
  friendsSchema,
  type Item,
  itemId,
  MAX_LESSON_LENGTH,
  MAX_TITLE_LENGTH,
  oneLine,
  VISIBILITIES,
  type Visibility,
} from './item.ts'
import {
  linesOf,
  meantFor,
  namesIn,
  readTypedFields,
  textIn,
  type TypedField,
  wrongAt,
} from './typed-fields.ts'

const FIELDS = [
  'id',
  'title',
  'topic',
  'visibility',
  'friends',
  'source_agent',
  'safe_to_import',
  'requires_approval',
  'contains_private_context',
] as const

type Fields = Partial<Record<(typeof FIELDS)[number], TypedField>>

/** Word processors turn three hyphens into dashes. */
const FENCE = /^\s*(-{3,}|-{0,2}[–—][-–—]*)\s*$/
const ABOUT_PRIVACY =
  /^contains|_context|priv|secret|confidential|sensitiv|personal|internal|restrict|hidden|draft|publi|shar|visib|access|audience|прива|секрет|личн|видим|публи|доступ|скры|конфиденц/i
const SAYS_PRIVATE =
  /^(?!\s*#).*(visibility[^\p{L}\d]{1,9}private|private[\s_-]context[^\p{L}\d]{1,9}(true|yes|y|on|1|да)(?![\p{L}\d]))/iu

export interface ReadLesson {
  readonly lesson: Omit<Item, 'source_agent'>
  /** The source that the text names, which proves nothing. */
  readonly claimedSource: string | undefined
  /** Notes for the owner on whatever was not taken as typed. */
  readonly notes: string[]
}

export function readLesson(markdown: string): ReadLesson {
  const lines = unwrapped(linesOf(markdown))
  const { typed, body } = split(lines)
  const notes: string[] = []
  const fields = knownOf(typed ?? [], notes)
  const text = textOf(body)
  const title = short(fields.title) ?? headingOf(text)
  const friends = friendsOf(fields.friends)
  const hasPrivateContext = flagOf(fields.contains_private_context, false)

  const asked = visibilityOf(fields.visibility)
  const saysPrivate = lines.findIndex(line => SAYS_PRIVATE.test(line)) + 1
  const doubt = [
    !typed && 'It does not start with front matter between two --- lines',
    !asked && 'It has no visibility',
    hasPrivateContext && 'It contains private context',
    fields.contains_private_context &&
      !fields.contains_private_context.value &&
      'contains_private_context is left empty',
    saysPrivate > 0 && `Line ${saysPrivate} says that it is private`,
    asked === 'friends' && friends.length === 0 && 'It names no friends',
  ].find(Boolean)
  if (doubt && asked !== 'private') notes.push(`${doubt}, so it stays private.`)
  const visibility = doubt || !asked ? 'private' : asked
  if (friends.length > 0 && (visibility === 'hub' || visibility === 'public'))
    notes.push(`Its visibility is ${visibility}, so it is not only for the friends that it names.`)

  const lesson = {
    kind: 'lesson',
    id: idOf(fields.id) ?? madeUpId(title, text),
    title,
    topic: short(fields.topic) ?? '',
    text,
    visibility,
    friends: visibility === 'friends' ? friends : [],
    safe_to_import: flagOf(fields.safe_to_import, false),
    requires_approval: flagOf(fields.requires_approval, true),
    contains_private_context: hasPrivateContext,
  } as const
  return { lesson, claimedSource: short(fields.source_agent)?.toLowerCase(), notes }
}

export function writeLesson(lesson: Item): string {
  const fields = Object.fromEntries(FIELDS.map(name => [name, lesson[name]]))
  return `---\n${stringify(fields, { lineWidth: 0 })}---\n\n${lesson.text}\n`
}

/** Removes the code block around a lesson that was pasted from a chat. Its lines keep their numbers. */
function unwrapped(lines: readonly string[]): readonly string[] {
  const filled = lines.flatMap((line, index) => (line.trim() === '' ? [] : [index]))
  const [first = 0, second = 0, last = 0] = [filled[0], filled[1], filled.at(-1)]
  const wrapped =
    /^```\w*\s*$/.test(lines[first] ?? '') && FENCE.test(lines[second] ?? '') && lines[last]?.trim() === '```'
  return wrapped ? lines.map((line, index) => (index === first || index === last ? '' : line)) : lines
}

function split(lines: readonly string[]): { typed?: TypedField[]; body: readonly string[] } {
  const start = lines.findIndex(line => line.trim() !== '')
  if (!FENCE.test(lines[start] ?? '')) return { body: lines }
  const end = lines.findIndex(
    (line, index) => index > start && (FENCE.test(line) || /^(\.{3}|…)\s*$/.test(line)),
  )
  if (end < 0)
    throw wrongAt(start + 1, 'the front matter never ends. Put a line of --- after its last field.')
  return {
    typed: readTypedFields(lines.slice(start + 1, end), start + 2, FIELDS),
    body: lines.slice(end + 1),
  }
}

/** A field that was meant to limit who sees the lesson must never be passed over. */
function knownOf(typed: readonly TypedField[], notes: string[]): Fields {
  const fields: Fields = {}
  for (const field of typed) {
    const name = FIELDS.find(known => known === field.name)
    const meant = meantFor(field, FIELDS)
    if (name) fields[name] = field
    else if (meant) throw wrongAt(field.line, `there is no such field. Did you mean ${meant}?`)
    else if (ABOUT_PRIVACY.test([field.name, field.value].join('')))
      throw wrongAt(field.line, 'there is no such field. Say who may see the lesson with visibility.')
    else notes.push(`Line ${field.line} is not a field of a lesson, and was left out.`)
  }
  return fields
}

function textOf(body: readonly string[]): string {
  const text = body
    .join('\n')
    .replace(/^\s*\n/, '')
    .trimEnd()
  const refuse = (cause: string): never => {
    throw new HerculesError('BAD_LESSON', `The lesson ${cause}`)
  }
  if (text === '') refuse('has no text. Write it below the front matter.')
  if (text.length > MAX_LESSON_LENGTH) refuse(`is over ${MAX_LESSON_LENGTH} characters. Split it.`)
  if (/[^\P{Cc}\t\n\f]/u.test(text)) refuse('is not plain text. Save it as plain text in UTF-8.')
  return text
}

function headingOf(text: string): string {
  const first = /^#+\s+(\S.*)/m.exec(text)?.[1] ?? text.split('\n', 1).join()
  return clipped(oneLine(first), MAX_TITLE_LENGTH)
}

function short(field: TypedField | undefined): string | undefined {
  if (field?.value === undefined) return undefined
  const text = oneLine([field.value].flat().join(', '))
  if (text.length <= MAX_TITLE_LENGTH) return text
  throw wrongAt(field.line, `${field.name} is over ${MAX_TITLE_LENGTH} characters. Shorten it.`)
}

function idOf(field: TypedField | undefined): string | undefined {
  const id = field && textIn(field)?.normalize().replace(/\s+/g, '-')
  if (!field || id === undefined || v.is(itemId, id)) return id
  throw wrongAt(field.line, 'an id has up to 80 letters, digits, dots, - and _.')
}

/** The digest keeps two lessons with one title from replacing each other. */
function madeUpId(title: string, text: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]{1,12}/gu) ?? ['lesson']
  return [...words.slice(0, 5), hash('sha256', text).slice(0, 6)].join('-')
}

function visibilityOf(field: TypedField | undefined): Visibility | undefined {
  const typed = field && textIn(field)?.toLowerCase()
  const visibility = VISIBILITIES.find(known => known === typed)
  if (!field || typed === undefined || visibility) return visibility
  throw wrongAt(field.line, `visibility must be one of ${VISIBILITIES.join(', ')}.`)
}

function friendsOf(field: TypedField | undefined): string[] {
  if (!field) return []
  const { success, output, issues } = v.safeParse(friendsSchema, namesIn(field))
  if (success) return [...new Set(output)]
  throw wrongAt(field.line, `friends is a list of agents. ${issues[0].message}.`)
}

function flagOf(field: TypedField | undefined, missing: boolean): boolean {
  if (field?.value === undefined) return missing
  const { success, output } = v.safeParse(flag(), field.value)
  if (success) return output
  throw wrongAt(field.line, `${field.name} must be yes or no.`)
}
