import fc from 'fast-check'
import t from 'tap'
import { planFor } from '../../src/commands/simulate/plan.ts'
import { HerculesError } from '../../src/base/errors.ts'
import { fileWith, load } from '../commands/simulate/support.ts'
import { seeded, TIMES } from './support.ts'

const STEP = 600_000
const { profile } = await load('cold-chain')

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ')
const DATES = [
  ({ y, m, d, time }) => `${y}-${m}-${d}T${time}:00Z`,
  ({ y, m, d, time }) => `${d}.${m}.${y} ${time}`,
  ({ y, m, d, time }) => `${d}/${m}/${y} ${time}`,
  ({ y, m, d, time }) => `${Number(m)}/${Number(d)}/${y.slice(2)} ${time}`,
  ({ y, m, d, time }) => `${MONTHS[m - 1]} ${d}, ${y} ${time}`,
  ({ at }) => (at / 86_400_000 + 25_569).toFixed(8),
  ({ at }) => String(at / 1000),
]

const sheets = fc.record({
  start: fc.integer({ min: 2_500_000, max: 3_100_000 }).map(steps => steps * STEP),
  values: fc.array(fc.option(fc.integer({ min: -30_000, max: 30_000 }).map(it => it / 1000)), {
    minLength: 1,
  }),
  date: fc.constantFrom(...DATES),
  separator: fc.constantFrom(',', ';', '\t'),
  mark: fc.constantFrom('.', ','),
  unit: fc.constantFrom('', ' °C'),
  title: fc.constantFrom('', 'Fridge 2, March\n\n', 'Exported;2024-01-31\n'),
  newline: fc.constantFrom('\n', '\r\n'),
  newestFirst: fc.boolean(),
  timeLast: fc.boolean(),
})

function save({ start, values, date, separator, mark, unit, title, newline, newestFirst, timeLast }) {
  const rows = [4.5, ...values].map((value, index) => {
    const at = start + index * STEP
    const [y, m, d, time] = new Date(at).toISOString().slice(0, 16).split(/[-T]/)
    return [date({ at, y, m, d, time }), value === null ? '' : String(value).replace('.', mark) + unit]
  })
  const quote = cell => (cell.includes(separator) ? `"${cell}"` : cell)
  const lines = [['Time', 'Fridge'], ...(newestFirst ? rows.reverse() : rows)]
  return (
    title +
    lines.map(cells => (timeLast ? cells.toReversed() : cells).map(quote).join(separator)).join(newline)
  )
}

async function planOrRefusal(request) {
  try {
    return await planFor(profile, request)
  } catch (error) {
    if (error instanceof HerculesError) return error
    throw error
  }
}

t.test('a saved sheet is read back exactly, unless its dates are ambiguous', async t => {
  let read = 0
  const property = fc.asyncProperty(sheets, async sheet => {
    const plan = await planOrRefusal({ csv: fileWith(save(sheet)) })
    if (plan instanceof Error) return plan.message.includes('--dates') && /\d\/\d/.test(save(sheet))
    read++
    const points = plan.recording.channels[0].points.map(({ at, value }) => [at, value ?? null])
    const expected = [4.5, ...sheet.values, null].map((value, index) => [sheet.start + index * STEP, value])
    return JSON.stringify(points) === JSON.stringify(expected)
  })
  await fc.assert(property, seeded(150))
  t.ok(read > 100 * TIMES, `${read} sheets were read`)
})

t.test('a damaged sheet gives readings in order of time, or a message', async t => {
  const scraps = fc.constantFrom(
    '"',
    ',',
    ';',
    '\n',
    '-',
    '9',
    '99999',
    ':',
    '.',
    'e9',
    'sep=',
    'я',
    '/',
    ' ',
    '',
  )
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), scraps), { minLength: 1, maxLength: 5 })
  const property = fc.asyncProperty(sheets, edits, async (sheet, changes) => {
    const damaged = changes.reduce((text, [place, cut, scrap]) => {
      const at = place % (text.length + 1)
      return text.slice(0, at) + scrap + text.slice(at + cut)
    }, save(sheet))
    const plan = await planOrRefusal({ csv: fileWith(damaged) })
    if (plan instanceof Error) return !/undefined|NaN|Infinity/.test(plan.message)
    const sound = ({ at, value }, index, points) =>
      at >= (points[index - 1]?.at ?? 0) && Number.isFinite(value ?? 0)
    return plan.durationMs > 0 && plan.recording.channels.every(({ points }) => points.every(sound))
  })
  await t.resolves(fc.assert(property, seeded(300)))
})

t.test('any words give a fault inside the run, or a message', async t => {
  const words =
    'unplug power-cut clock-jump fridge door fridge=1 door=on = at for -1h 2h 0s 99y 25:00 06:30 2027-01-05'
  const sentences = fc.array(fc.constantFrom(...words.split(' ')), { maxLength: 6 }).map(it => it.join(' '))
  const property = fc.asyncProperty(fc.constantFrom('fault', 'set'), sentences, async (option, text) => {
    const plan = await planOrRefusal({ [option]: [text] })
    return plan instanceof Error ? plan.code === 'USAGE' : plan.faults[0].atMs < plan.durationMs
  })
  await t.resolves(fc.assert(property, seeded(300)))
})
