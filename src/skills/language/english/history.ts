import type { Rules } from '../pattern.ts'

/** Questions about the past: why an output switched, how long it ran, and what a channel read. */
export const HISTORY: Rules = {
  why: `(why | when | what time | how come) (did | was | is | 's | has | were | are) [last] <thing> [last
      | just] <happened> [last] [<period>]
    | (why | when | how come) <thing> [last | is | was] <happened> [<period>]
    | (who | what | (why | when) did you [last]) (<switched> (<way> <thing> | <thing> <way>)
      | <acted> <thing>) [last] [<period>]
    | when was last time <thing> [was] <happened>
    | what made <thing> <happened> [<period>]
    | (why | when) (did (you | we | i) [last] water [<crop>] | (were | was) <crop> [last] watered) [last]
      [<period>] @watering`,
  switched: 'turn{,ed} | switch{,ed} | put | shut',
  acted: 'start{,ed} | run | ran | open{,ed} | (stop{,ped} | close{,d}) @off',
  happened: `[been | get] ([<switched> | come | came | go | went | gone | kick{,ed} | cut] <way> | <acted>
      | running | working | start running | stop (running | working) @off | kick{,ed} in | shut down @off
      | not (running | on | working) @off)`,

  runtime: `[for] (how (long | often) | how many (times | minutes | hours | seconds) | how much [time])
      & [<period>] & ([did | has | was | have | were | is] <thing> [has | was] <ran> [for] [in total]
      | did (you | we) (run <thing> | water [<crop>] @watering))
    | [<what-is>] [total] (<thing> ['s] <run-time> | <run-time> (of | for) <thing>) [<period>]
    | (did | has | was) <thing> <ran> [at all] <period>`,
  ran: `[been] (run | ran | running | work{,ed,ing} | start{,ed} | open{,ed} | [<switched> | come | came
      | go | went | stay{,ed}] on)`,
  'run-time': '[total] (runtime | (run | running | on) time | usage)',

  statistic: `[<what-is> | what were] (<extreme> [recorded] <gauges> [recorded | reading]
      | <gauges> <extreme>) [was] [<period>]
    | [<what-is> | what were] <period> ['s] (<extreme> (<gauges> | @temperature) | <gauges>)
    | [what (was | were) | how was] <gauges> [like | was | history] <period>
    | [<what-is>] <gauges> (range | history) [<period>]
    | [<what-is>] range of <gauges> [<period>]
    | how <bound> (did <subject> (get | go | drop | fall | rise) | has <subject> (been | got{,ten})
      | was <subject>) ([<period>] & [<in-channel> | <here>])
    | [<what-is>] (coldest @min | (warmest | hottest) @max) @temperature [temperature
      | it (got | was | has been) | it 's been] [<period>]
    | [<what-is>] (low @min | high @max) <period> @temperature`,
  extreme: '<one-extreme> [[and] <one-extreme>]',
  'one-extreme': `(lowest | min | minimum | low) @min
    | (highest | max | maximum | peak | high | top) @max
    | (average | avg | mean) @mean`,
  bound: `(cold | cool | chilly) @temperature @min | (hot | warm) @temperature @max | dry @humidity @min
    | (humid | wet) @humidity @max | low @min | high @max`,
}
