import type { Rules } from '../pattern.ts'

/** Numbers, durations, levels and periods. */
export const AMOUNTS: Rules = {
  ones: 'one @1 | two @2 | three @3 | four @4 | five @5 | six @6 | seven @7 | eight @8 | nine @9',
  teens: `ten @10 | eleven @11 | twelve @12 | thirteen @13 | fourteen @14 | fifteen @15 | sixteen @16
    | seventeen @17 | eighteen @18 | nineteen @19`,
  tens: 'twenty @20 | thirty @30 | forty @40 | fifty @50 | sixty @60 | seventy @70 | eighty @80 | ninety @90',
  'below-100': '<ones> | <teens> | <tens> [<ones>]',
  number: '<digits> | <below-100> | [a | one] hundred @100 [[and] <below-100>]',

  seconds: '(s | sec{,s} | second{,s}) @seconds',
  minutes: '(m | min{,s} | minute{,s}) @minutes',
  hours: '(h | hr{,s} | hour{,s}) @hours',
  unit: '<seconds> | <minutes> | <hours> | day{,s} @days | week{,s} @weeks',
  count: `<number> [and a half @0.5] | a{,n} @1 | [a] half [a{,n}] @0.5 | [a] couple [of] @2 | a single @1
    | a dozen @12`,
  duration: `<count> [more | full | whole | extra] <unit> [and a half @0.5 @ditto]
    | <count> <hours> [and] <number> <minutes> [[and] <number> <seconds>]
    | <count> <minutes> [and] <number> <seconds>
    | ([a] quarter [of] [an] @0.25 | three quarters of an @0.75) <hours>`,
  roughly: `about | around | roughly | approx{,imately} | like | just | only | exactly | another | next
    | a good | a quick | a further | precisely | some | say`,
  length: '@timed <duration> [or so | only | exactly | straight | long | more | longer | ish]',
  for: `[just | only | but only] (for | during | for [a] (period | duration
      | total) of) [<roughly> [<roughly>]] (<length> | (another | next) @timed @1 <unit> [or so])
    | duration [:] <length>`,

  level: `@dims (<number> (% | percent | per cent) | half @50 | (full | max | maximum) @100) @percent
      [power | brightness | speed]`,

  period: `[for | from | during | over | in] <named-period> [so far]
    | so far [today] @today
    | [for | during | over | in | within] (last | past) (<duration> | @1 (<minutes> | <hours> | day @days))
    | [for | during | over | in | within] past @1 week @weeks`,
  'named-period': `(today{,s} | since midnight) @today | yesterday{,s} @yesterday
    | (last night | overnight | (during | in | over) night) @last-night | this morning @this-morning
    | this week @this-week | last week @last-week | this month @this-month`,
}
