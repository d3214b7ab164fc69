import { deflateRawSync } from 'node:zlib'
import fc from 'fast-check'
import t from 'tap'
import { decode } from '../../src/modules/sync/link/frames.ts'
import { FORMATS, refusalOf } from './formats.ts'
import { FRAMES, readLine } from './serial-line.ts'
import { corrupted, seeded, slipped } from './support.ts'

/** These cost the most, and have a test file of their own too. */
const RUNS = { profile: 20, skill: 40, trigger: 40, csv: 60 }

for (const [name, format] of Object.entries(FORMATS)) {
  t.test(`${name}: a slip of the hand gives a result or a clear error`, async t => {
    const seen = new Set()
    const property = fc.asyncProperty(slipped(format), async text => {
      seen.add((await refusalOf(format.read, text)) === undefined ? 'taken' : 'refused')
    })
    await fc.assert(property, { ...seeded(RUNS[name] ?? 120), examples: [[format.samples[0]]] })
    t.strictSame(seen, new Set(['taken', 'refused']))
  })
}

t.test("damaged bytes on the hub's link give a frame or a clear error", async t => {
  const frames = fc.oneof(...FORMATS.frame.samples.map(json => corrupted(deflateRawSync(json))))
  const property = fc.asyncProperty(frames, async bytes => {
    await refusalOf(decode, bytes)
  })
  await t.resolves(fc.assert(property, seeded(200)))
})

for (const [part, frame] of Object.entries(FRAMES)) {
  t.test(`${part}: whole, broken and damaged frames in any order give numbers or a clear error`, async t => {
    const broken = fc.nat(frame.length).map(kept => frame.subarray(0, kept))
    const pieces = fc.array(fc.oneof(fc.constant(frame), broken, corrupted(frame)), { maxLength: 4 })
    const seen = new Set()
    const property = fc.asyncProperty(pieces, fc.integer({ min: 1, max: 40 }), async (list, size) => {
      const refusal = await refusalOf(stream => readLine(part, stream, size), Buffer.concat(list))
      seen.add(refusal === undefined ? 'taken' : 'refused')
    })
    await fc.assert(property, seeded(100))
    t.strictSame(seen, new Set(['taken', 'refused']))
  })
}
