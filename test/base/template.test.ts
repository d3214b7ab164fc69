import t from 'tap'
import { fill, namesIn } from '../../src/base/template.ts'

t.test('only a name in single braces is replaced, and only once', async t => {
  const template = '{air.temperature} {почва} {{soil}} {"a":{x}} { x } {} {{.Name}}'
  t.strictSame(namesIn(template), ['air.temperature', 'почва', 'x'])
  t.equal(
    fill(template, () => '{x}$&'),
    '{x}$& {x}$& {soil} {"a":{x}$&} { x } {} {{.Name}}',
  )
})

t.test("with narrower names, another language's braces stay whole", async t => {
  t.equal(
    fill('{a} {a.b} {{a.b}} {{a}}', () => '1', /^\w+$/),
    '1 {a.b} {{a.b}} {a}',
  )
})
