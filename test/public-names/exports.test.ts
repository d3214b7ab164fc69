import { readFileSync } from 'node:fs'
import t from 'tap'

const inPackage = path => new URL(`../../${path}`, import.meta.url)
const { name, bin, exports } = JSON.parse(readFileSync(inPackage('package.json'), 'utf8'))

t.test('the package, its command and its one entry point', async t => {
  t.strictSame([name, Object.keys(bin), Object.keys(exports)], ['hercules-edge', ['hercules-edge'], ['.']])
})

t.test('exported values', async t => {
  const values = await import(inPackage(exports['.'].default).href)
  t.strictSame(Object.keys(values), ['defineDriver', 'option'])
  t.equal(
    Object.keys(values.option).sort().join(' '),
    'choice duration flag gpio integer list number optional secret text url',
  )
})

t.test('declared values and types', async t => {
  const declarations = readFileSync(inPackage(exports['.'].types), 'utf8')
  const lists = /^export (?:type )?\{([^}]*)\}/gm
  const names: string[] = [...declarations.matchAll(lists)].flatMap(([, list]) =>
    list.match(/\w+(?=\s*(,|$))/g),
  )
  t.strictSame(names.sort(), ['Actuator', 'Sensor', 'SensorContext', 'Values', 'defineDriver', 'option'])
  t.notMatch(declarations.replace(lists, ''), /^export/m, 'nothing is exported outside those lists')
})
