import t from 'tap'
import { russianForm } from '../../src/base/language.ts'

t.test("Russian nouns take the form that Unicode's plural rules give", async t => {
  const rules = new Intl.PluralRules('ru')
  const numbers = Array.from({ length: 1125 }, (_, n) => n)
  t.strictSame(
    numbers.filter(n => russianForm(n, ['one', 'few', 'many']) !== rules.select(n)),
    [],
  )
})
