/** The shapes of skill.json, tests.json and local.json. */
import * as v from 'valibot'
import { capabilityNames } from '../../assistant/toolsets/index.ts'
import { parseDuration } from '../../base/duration.ts'
import { OUTPUT_KINDS, QUANTITIES } from '../../base/profile/profile.ts'
import { durationText } from '../../base/protocol/validate.ts'
import { UNPRINTABLE } from './bundle.ts'
import { MAX_CONDITION_LENGTH, must } from '../../base/profile/fields.ts'
import { problems } from './problem-texts.ts'

type Schema<Output> = v.GenericSchema<unknown, Output>

const text = (most: number): Schema<string> =>
  v.pipe(
    v.string(),
    v.trim(),
    must(it => it !== '', 'BAD_SKILL', problems.empty),
    must(it => it.length <= most, 'BAD_SKILL', problems.long({ most })),
    must(it => !UNPRINTABLE.test(it) && !/[\n\t]/.test(it), 'BAD_SKILL', problems.notOneLine),
  )
const list = <Item>(item: Schema<Item>, most: number): Schema<Item[]> =>
  v.pipe(
    v.array(item),
    must(it => it.length <= most, 'BAD_SKILL', problems.manyEntries({ most })),
  )
/** Accepts a list, or a single item without the brackets. */
const oneOrMore = <Item>(item: Schema<Item>, most: number): Schema<Item[]> =>
  v.lazy(input =>
    Array.isArray(input)
      ? list(item, most)
      : v.pipe(
          item,
          v.transform(one => [one]),
        ),
  )
const named = <Item>(item: Schema<Item>): Schema<ReadonlyMap<string, Item>> =>
  v.pipe(
    v.optional(
      v.record(
        v.pipe(
          v.string(),
          must(it => /^[a-z]\w{0,31}$/i.test(it), 'BAD_SKILL', problems.badKey),
        ),
        item,
      ),
      {},
    ),
    must(it => Object.keys(it).length <= 16, 'BAD_SKILL', problems.manyEntries({ most: 16 })),
    v.transform(entries => new Map(Object.entries(entries))),
  )

const number = v.pipe(v.number(), v.minValue(-999_999), v.maxValue(999_999))
const duration = v.pipe(durationText, v.transform(parseDuration))

const channelNeed = v.strictObject({
  type: v.literal('channel'),
  kind: v.optional(oneOrMore(v.picklist(QUANTITIES), QUANTITIES.length)),
  unit: v.optional(text(16)),
})
const outputNeed = v.strictObject({
  type: v.literal('output'),
  kind: v.optional(oneOrMore(v.picklist(OUTPUT_KINDS), OUTPUT_KINDS.length)),
  dimmable: v.optional(v.boolean()),
})
const need = v.variant('type', [channelNeed, outputNeed])

const parameter = v.variant('type', [
  v.strictObject({ type: v.literal('number'), min: number, max: number, default: v.optional(number) }),
  v.strictObject({
    type: v.literal('duration'),
    min: duration,
    max: duration,
    default: v.optional(duration),
  }),
  channelNeed,
  outputNeed,
])

const argument = text(80)
const condition = { if: v.optional(text(MAX_CONDITION_LENGTH)) }

/** A step's other fields are checked by its kind, once the names in braces are filled in. */
const step = v.objectWithRest(condition, v.union([argument, v.number(), v.boolean()]))

const triggers = v.optional(oneOrMore(text(200), 16), [])
const answer = v.strictObject({ en: v.optional(text(500)), ru: v.optional(text(500)), ...condition })

export const skillSchema = v.strictObject({
  description: text(300),
  private: v.optional(v.boolean(), false),
  triggers: v.strictObject({ en: triggers, ru: triggers }),
  parameters: v.optional(named(parameter), {}),
  devices: v.optional(named(need), {}),
  tools: v.lazy(() => list(v.picklist(capabilityNames()), capabilityNames().length)),
  steps: v.optional(list(step, 16), []),
  answer: v.optional(oneOrMore(answer, 8), []),
})

const test = v.strictObject({
  say: text(300),
  given: v.optional(named(v.union([number, v.picklist(['on', 'off', 'unplugged'])])), {}),
  status: v.optional(v.picklist(['ok', 'refused', 'ambiguous', 'error', 'unhandled']), 'ok'),
  switches: v.optional(
    oneOrMore(
      v.strictObject({
        output: argument,
        on: v.boolean(),
        for: v.optional(duration),
        level: v.optional(number),
      }),
      16,
    ),
    [],
  ),
  contains: v.optional(oneOrMore(text(300), 8), []),
})

export const testsSchema = list(test, 24)

export const localSchema = v.strictObject({
  /** Whether the package came from elsewhere, in which case a model may have written it. */
  imported: v.optional(v.boolean(), false),
  /** The owner's choice of a device for each need. */
  devices: v.optional(named(text(128)), {}),
  /** Tests in the owner's own words. */
  tests: v.optional(testsSchema, []),
})

export type SkillFile = v.InferOutput<typeof skillSchema>
export type Need = v.InferOutput<typeof need>
export type Parameter = v.InferOutput<typeof parameter>
export type Test = v.InferOutput<typeof test>
export type Local = v.InferOutput<typeof localSchema>

export function isNeed(given: Parameter): given is Need {
  return given.type === 'channel' || given.type === 'output'
}
