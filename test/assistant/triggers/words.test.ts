import t from 'tap'
import { readDuration } from '../../../src/assistant/triggers/words.ts'

t.test('a duration slot takes a duration and no word beside it', async t => {
  const cases = [
    ['en', '20 seconds', 20_000],
    ['en', 'a minute', 60_000],
    ['en', 'half an hour', 1_800_000],
    ['ru', 'одну минуту', 60_000],
    ['en', 'tomatoes for 20 seconds', undefined],
    ['en', '20 seconds for cucumbers', undefined],
    ['en', '20 seconds again', undefined],
  ] as const
  for (const [language, text, ms] of cases) t.equal(readDuration(text.split(' '), language), ms, text)
})
