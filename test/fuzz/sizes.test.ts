import fc from 'fast-check'
import t from 'tap'
import { Capped } from './capped.ts'
import { FORMATS } from './formats.ts'
import { FRAMES } from './serial-line.ts'
import { SHAPES, SLOW_SHAPES } from './shapes.ts'
import { filled, stated } from './stated-limits.ts'
import { place, scrapOf, seeded, TIMES } from './support.ts'

/** Several times what the worst shape needs. Time is judged by the processor's, which load does not stretch. */
const CPU_MS = 60_000
const capped = new Capped({ heapMb: 512, seconds: 170 })
t.setTimeout(600_000 * TIMES)
t.teardown(() => capped.stop())

async function outcomeOf(name, input) {
  const { outcome, cpuMs } = await capped.read(name, input)
  return cpuMs > CPU_MS ? `took ${cpuMs} ms` : outcome
}

const ORDERLY = /^(taken$|refused: )/
/** A line separator in a name would break the TAP stream. */
const nameOf = shape => JSON.stringify(shape.map(part => part?.slice(-30))).replaceAll('\u2028', '\\u2028')

/** A sample, with up to three scraps repeated at one place in it. */
function madeUpShapes(format) {
  const piece = fc
    .array(scrapOf(format), { minLength: 1, maxLength: 3 })
    .map(scraps => scraps.join('') || ' ')
  const shapes = fc
    .tuple(fc.constantFrom(...format.samples), place, piece)
    .map(([sample, share, repeated]) => {
      const at = Math.floor(share * (sample.length + 1))
      return [sample.slice(0, at), repeated.toWellFormed(), sample.slice(at)]
    })
  // The larger a format, the fewer.
  return fc.sample(shapes, seeded(Math.min(10, 300_000 / stated(format.row).limit + 0.1)))
}

for (const [name, format] of Object.entries(FORMATS)) {
  t.test(name, async t => {
    const [sound, ...worst] = SHAPES[name]
    t.equal(await outcomeOf(name, filled(format, sound)), 'taken', 'the stated size is taken')
    t.match(
      await outcomeOf(name, filled(format, sound, 1)),
      new RegExp(`^refused: .*\\b${stated(format.row).limit}\\b`),
      'one more is refused, with the limit',
    )
    const more = TIMES > 1 ? [...(SLOW_SHAPES[name] ?? []), ...madeUpShapes(format)] : []
    for (const shape of [...worst, ...more])
      t.match(await outcomeOf(name, filled(format, shape)), ORDERLY, nameOf(shape))
  })
}

t.test('a serial line that floods with the starts of frames', async t => {
  for (const [part, frame] of Object.entries(FRAMES)) {
    const flood = Buffer.alloc(1024 * 1024, frame.subarray(0, 4))
    t.match(await outcomeOf(part, flood), /^refused: .*(no good|garbled)/, part)
  }
})
