import fc from 'fast-check'
import t from 'tap'
import { explain, truthOf } from '../../../src/control/expressions/expression.ts'
import { Names } from '../../../src/control/expressions/names.ts'
import { parseCondition } from '../../../src/control/expressions/parser.ts'
import { HerculesError } from '../../../src/base/errors.ts'

const sensor = (id, unit, binary = false) => ({
  every: 30_000,
  channels: [{ id, unit, binary, decimals: 1 }],
})
const names = new Names({
  sensors: [
    sensor('soil', '%'),
    sensor('air.temperature', '°C'),
    sensor('air.humidity', '%'),
    sensor('dust.pm25', 'µg/m³'),
    sensor('почва-2', '%'),
    sensor('no', 'ppm'),
    sensor('order', ''),
    sensor('oven', '°F'),
    sensor('grill', '°F'),
    sensor('load', 'W'),
    sensor('door', '', true),
  ],
  outputs: [{ id: 'fan' }],
})
const valuesOf = values => ({ valueOf: term => values[term.text] })
const truth = (text, values) => truthOf(parseCondition(text, names), valuesOf(values))

t.test('reads conditions as people write them', async t => {
  const values = {
    soil: 20.3,
    'air.temperature': -2,
    'air.humidity': 20.1,
    'dust.pm25': 40,
    'почва-2': 10,
    no: 3,
    order: 1,
    door: 1,
    fan: 0,
    'avg(soil, 1h 30m)': 25,
    'rate(air.temperature, 10m)': -0.5,
    'anomaly(soil)': 1,
  }
  const cases = {
    'soil<30': true,
    'SOIL >= 30 %': false,
    '30% > Soil': true,
    'soil < 30%and door': true,
    'soil = 20,3': true,
    'soil - air.humidity > 0.2': false,
    'soil - air.humidity == 0.2%': true,
    'air.temperature < -1.5°C': true,
    'air.temperature ≥ −2 °С': true,
    'air.temperature > 0C or fan': false,
    '-air.temperature == 2': true,
    'dust.pm25 > 35 ug/m3': true,
    'ПОЧВА-2 < 15 и не fan': true,
    'no > 2 ppm': true,
    'order == 1 or order == 2': true,
    'order + 2 * 3 == 7': true,
    '(order + 2) * 3 == 9': true,
    '8 / 2/order - 2 - 1 == 1': true,
    door: true,
    'door == ON && fan != on': true,
    'door == 0': false,
    'door != fan': true,
    'not soil > 30': true,
    'not(door) or fan': false,
    'door or fan and fan': true,
    '(door or fan) and fan': false,
    'AVG( soil , 90 min ) > 24 %': true,
    'rate(air.temperature, 10m) < -0.2 °C/min': true,
    'anomaly(soil, 7d)': true,
  }
  for (const [text, expected] of Object.entries(cases)) t.equal(truth(text, values), expected, text)
})

t.test('converts readings, differences and rates to the unit of the channel', async t => {
  const values = { oven: 86, grill: 77, 'air.temperature': 30, load: 2500, 'rate(oven, 10m)': 0.9 }
  for (const text of [
    'oven == 30 °C',
    '30C == oven',
    '-oven == -30 °C',
    'air.temperature == 86°F',
    'air.temperature == 303.15 K',
    'oven - grill == 5 °C',
    'oven == grill + 5 °C',
    'oven - 20 °C == 10 °C',
    '40 °C - oven == 10 °C',
    'oven == 20 °C + 10 °C',
    'oven == air.temperature',
    'air.temperature - grill == 5 °C',
    'grill + 9 == air.temperature',
    '(oven + grill) / 2 == 81.5 °F',
    'rate(oven, 10m) == 0.5 °C/min',
    'rate(oven, 10m) == 30 °C/h',
    'load == 2.5 kW',
  ]) {
    t.equal(truth(text, values), true, text)
  }
})

t.test('evidence is never rounded onto the threshold that it has passed', async t => {
  const condition = parseCondition('soil > 7.5', names)
  t.equal(explain(condition, valuesOf({ soil: 7.504 })), 'soil > 7.5 (soil = 7.504 %)')
  t.equal(explain(condition, valuesOf({ soil: 7.64 })), 'soil > 7.5 (soil = 7.6 %)')
})

t.test('an unknown side matters only if the other does not settle it', async t => {
  t.equal(truth('door or soil < 30', { door: 1 }), true)
  t.equal(truth('soil < 30 or door', { door: 0 }), undefined)
  t.equal(truth('soil < 30 and door', { door: 0 }), false)
  t.equal(truth('door and soil < 30', { door: 1 }), undefined)
  t.equal(truth('not soil < 30', {}), undefined)
  t.equal(truth('soil != 30', {}), undefined)
  t.equal(truth('1 / soil > 0', { soil: 0 }), undefined)
})

t.test('says where a condition is wrong and how to mend it', async t => {
  const cases = {
    'fan and sol < 30': 'At character 9, "sol < 30": There is no channel "sol". Did you mean soil?',
    'air > 30': 'Write air.temperature or air.humidity.',
    'temperature > 30': 'Write air.temperature.',
    'soil-5 > 30': 'put spaces around the minus',
    soil: 'soil is a number, not a condition. Compare it with something: soil > 30.',
    'soil > 2 and 8': 'a whole comparison on each side',
    'soil == on': 'on is on or off, not a number',
    'door > 0': 'Compare it with == on or == off.',
    'door == 2': 'door is on or off',
    '2 < soil < 8': 'cannot be chained',
    'air.temperature > 86 %': 'air.temperature is in °C, not %. Write the number in °C.',
    'rate(air.temperature, 5m) > 1 °C': 'is in °C/min, not °C',
    '(oven + oven) / 2 > 30 °C': '30 °C cannot be converted beside * or /',
    'oven > 2 * 30 °C': '30 °C cannot be converted beside * or /',
    'oven - 20 °C > 0': 'Give 0 one too.',
    'order > 5%': 'order has no unit',
    'no > 1,000': 'no thousands mark',
    'soil <': 'At the end: Expected a channel',
    '(soil < 3': 'At the end: Expected ")".',
    'soil < 3 for 5m': 'Make it a key of the rule',
    'door fan': 'Expected "and", "or"',
    'avg(soil) > 3': 'Say over how long: avg(soil, 10m).',
    'avg(soil, 10) > 3': 'has no unit',
    'avg(soil, 5s) > 3': 'soil is read every 30s. Write a time from 30s to 7d.',
    'avg(fan, 5m) > 3': '"fan" is an output',
    'abs(soil) > 3': 'Write one of: avg, min, max, rate, anomaly.',
    'mean(soil, 5m) > 3': 'Write one of: avg, min, max, rate, anomaly.',
    'anomaly(door)': 'no range to learn',
    '1 < 2': 'never changes',
    'process.exit(1)': 'There is no function "process.exit"',
    'constructor > 1': 'There is no channel "constructor"',
    [`${'('.repeat(30)}door${')'.repeat(30)}`]: 'nested more than 20 deep',
    [`${'door or '.repeat(70)}door`]: 'at most 500 characters',
  }
  for (const [text, message] of Object.entries(cases)) {
    t.throws(() => parseCondition(text, names), { name: 'HerculesError', message }, text.slice(0, 40))
  }
})

t.test('explains a condition by its values', async t => {
  const condition = parseCondition('soil < 30  and (soil > 5 or door or avg(air.temperature,10m) > 3)', names)
  t.equal(
    explain(condition, valuesOf({ soil: 27.54, door: 0 })),
    'soil < 30 and (soil > 5 or door or avg(air.temperature,10m) > 3) (soil = 27.5 %, door = off, avg(air.temperature, 10m) = ?)',
  )
})

t.test('any text is either a condition or an explained error', async t => {
  const pieces = 'soil door fan avg anomaly not and or on ( ) , < == - * / 1 2.5 10m % ° я \u0000 😀'.split(
    ' ',
  )
  const texts = fc.array(fc.oneof(fc.constantFrom(...pieces, ' ', ' '), fc.string({ maxLength: 2 })), {
    maxLength: 12,
  })
  const property = fc.property(texts, parts => {
    try {
      return typeof truth(parts.join(''), { soil: 1, door: 1, fan: 0 }) !== 'number'
    } catch (error) {
      return error instanceof HerculesError && error.message.startsWith('At ')
    }
  })
  t.equal(fc.check(property, { seed: 1, numRuns: 5000 }).counterexample, null)
})

t.test(
  'random conditions come to what JavaScript makes of them, and a lost input never flips one',
  async t => {
    const join = (operators, side) =>
      fc.tuple(side, fc.constantFrom(...Object.entries(operators)), side).map(([a, [sign, apply], b]) => ({
        text: `(${a.text} ${sign} ${b.text})`,
        value: apply(a.value, b.value),
      }))
    const values = { soil: 7, order: -3, door: 1, fan: 0 }
    const named = (...ids) => fc.constantFrom(...ids).map(text => ({ text, value: values[text] }))
    const { condition } = fc.letrec(tie => ({
      number: fc.oneof(
        { maxDepth: 2 },
        named('soil', 'order'),
        join({ '+': (a, b) => a + b, '-': (a, b) => a - b, '*': (a, b) => a * b }, tie('number')),
      ),
      condition: fc.oneof(
        { maxDepth: 2 },
        named('door', 'fan'),
        join({ '<': (a, b) => a < b, '>=': (a, b) => a >= b, '==': (a, b) => a === b }, tie('number')),
        join({ and: (a, b) => a && b, or: (a, b) => a || b }, tie('condition')),
        tie('condition').map(({ text, value }) => ({ text: `not ${text}`, value: !value })),
      ),
    }))
    const property = fc.property(
      condition,
      fc.constantFrom(...Object.keys(values)),
      ({ text, value }, lost) => {
        return (
          truth(text, values) === Boolean(value) && truth(text, { ...values, [lost]: undefined }) !== !value
        )
      },
    )
    t.equal(fc.check(property, { seed: 1, numRuns: 1000 }).counterexample, null)
  },
)
