/** Seeds are fixed, so that CI never varies. FUZZ_SEED picks others, and FUZZ_RUNS=100 runs a hundred times as many cases. */
import fc from 'fast-check'

export const TIMES = Number(process.env.FUZZ_RUNS ?? 1)

export const seeded = (runs: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Math.ceil(runs * TIMES),
})

/** What trips up any reader of text. */
const AWKWARD = [
  ...' \t\n\r\0"\'\\#:,.-()[]{}0яЁİ\u00a0\u0301\u200b\u2028\ufeff\ud800'.split(''),
  '',
  '😀',
  '$&',
  '1e999',
  '99999999999999999999',
  '__proto__',
  'constructor',
]

/** A word or a sign from the samples, one of the format's own `scraps`, or something awkward. */
export function scrapOf({ samples, scraps = [] }) {
  const pieces = new Set<string>(samples.flatMap(sample => sample.match(/[\p{L}\d_]+|[^]/gu) ?? []))
  return fc.oneof(
    ...[[...pieces], scraps, AWKWARD].filter(it => it.length > 0).map(it => fc.constantFrom(...it)),
  )
}

/** A place in a text, as a share of its length. fast-check's own numbers would crowd at the two ends. */
export const place = fc.noBias(fc.nat(9999)).map(n => n / 10_000)

export function spliced(text: string, [share, cut, scrap]) {
  const at = Math.floor(share * (text.length + 1))
  return text.slice(0, at) + scrap + text.slice(at + cut)
}

/** A real sample after one to three slips of the hand. */
export function slipped(format) {
  const slips = fc.array(fc.tuple(place, fc.nat(4), scrapOf(format)), { minLength: 1, maxLength: 3 })
  return fc
    .tuple(fc.constantFrom(...format.samples), slips)
    .map(([sample, list]) => list.reduce(spliced, sample))
}

/** Real bytes, with up to three overwritten or removed. */
export function corrupted(sample: Buffer) {
  const edit = fc.tuple(place, fc.option(fc.nat(255), { freq: 8 }))
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map(edits => {
    const bytes = [...sample]
    for (const [share, byte] of edits)
      bytes.splice(Math.floor(share * bytes.length), 1, ...(byte === null ? [] : [byte]))
    return Buffer.from(bytes)
  })
}

function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map(path => [key, ...path]),
  ])
}

function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement
  if (typeof value !== 'object' || value === null) return value
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: replaced(value[key], rest, replacement),
  })
}

/** A real JSON value, with up to `most` of the values inside it replaced by `values`. */
export function altered(sample, values, most = 1) {
  return fc
    .array(fc.tuple(fc.constantFrom(...pathsIn(sample)), values), { minLength: 1, maxLength: most })
    .map(edits => edits.reduce((value, [path, replacement]) => replaced(value, path, replacement), sample))
}
