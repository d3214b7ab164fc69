/** A package's files, and the one JSON object in which they travel. */
import * as v from 'valibot'
import { capabilityNames } from '../../assistant/toolsets/index.ts'
import { HerculesError, messageOf } from '../../base/errors.ts'
import { validate } from '../../base/protocol/validate.ts'
import { problems } from './problem-texts.ts'

export const MAX_BUNDLE_BYTES = 64 * 1024
export const MAX_VERSION = 1_000_000
export const FORMAT = 'hercules-skill/2'
/** A package that 0.1.0 can read is exported in this format, so that such an agent accepts it. */
export const OLD_FORMAT = 'hercules-skill/1'

const SHARED_FILES = ['skill.json', 'tests.json', 'prompt.md', 'README.md'] as const
/** `local.json` belongs to this agent, and never leaves it. */
export const FILE_NAMES = [...SHARED_FILES, 'local.json'] as const

export type FileName = (typeof FILE_NAMES)[number]
export type Files = { readonly [Name in FileName]?: string }

export interface Bundle {
  readonly format: typeof FORMAT | typeof OLD_FORMAT
  readonly name: string
  readonly version: number
  readonly files: Files
}

/** Windows cannot make a folder with one of these names. */
const DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)$/
/** Matches control characters, lone surrogates, and marks that could reorder text shown for approval. */
export const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cs}\u202a-\u202e\u2066-\u2069]/u

const bundleSchema = v.object({
  format: v.picklist(
    [OLD_FORMAT, FORMAT],
    `This agent reads only "${OLD_FORMAT}" and "${FORMAT}". Export the skill again, or upgrade the agent`,
  ),
  name: v.string(),
  version: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_VERSION)),
  files: v.custom<Record<string, unknown>>(
    files => typeof files === 'object' && files !== null && !Array.isArray(files),
    "Expected an object of each file's name and text",
  ),
})

export function checkName(name: string): string {
  if (!/^[a-z][a-z\d_-]{0,39}$/.test(name) || DEVICE_NAME.test(name)) {
    throw new HerculesError('BAD_SKILL', problems.badName({ name: JSON.stringify(name.slice(0, 60)) }))
  }
  if (['ask', ...capabilityNames()].includes(name.replaceAll('-', '_'))) {
    throw new HerculesError('BAD_SKILL', problems.builtInName({ name }))
  }
  return name
}

export function bundleOf(
  name: string,
  version: number,
  files: Files,
  format: Bundle['format'] = FORMAT,
): Bundle {
  const shared = SHARED_FILES.flatMap(file =>
    files[file] === undefined ? [] : [[file, files[file]] as const],
  )
  const bundle: Bundle = { format, name, version, files: Object.fromEntries(shared) }
  const bytes = Buffer.byteLength(JSON.stringify({ ...bundle, version: MAX_VERSION }))
  if (bytes <= MAX_BUNDLE_BYTES) return bundle
  const message = problems.tooLarge({ bytes, most: MAX_BUNDLE_BYTES })
  throw new HerculesError('TOO_LARGE', message)
}

/** A bundle's paths are only compared with the known file names, so none can lead out of a folder. */
export function readBundle(given: unknown): Bundle {
  const { format, name, version, files } = outerFields(given)
  const texts = Object.entries(files).map(([file, text]) => {
    if (!SHARED_FILES.some(known => known === file)) {
      const shown = JSON.stringify(file.slice(0, 60))
      throw new HerculesError('BAD_SKILL', `A bundle may not hold ${shown}, only ${SHARED_FILES.join(', ')}.`)
    }
    const plain = typeof text === 'string' ? text.replace(/^\ufeff+/, '').replace(/\r\n?/g, '\n') : undefined
    if (plain !== undefined && !UNPRINTABLE.test(plain)) return [file, plain] as const
    throw new HerculesError('BAD_SKILL', `${file} in the bundle is not plain text. Export the skill again.`)
  })
  return bundleOf(checkName(name), version, Object.fromEntries(texts), format)
}

function outerFields(given: unknown): v.InferOutput<typeof bundleSchema> {
  try {
    return validate(bundleSchema, given)
  } catch (error) {
    throw new HerculesError('BAD_SKILL', `This is not a bundle from \`skills export\`. ${messageOf(error)}`)
  }
}

export function sameFiles(a: Files, b: Files): boolean {
  return FILE_NAMES.every(file => a[file] === b[file])
}

export function asJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`
}
