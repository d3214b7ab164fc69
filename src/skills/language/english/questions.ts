import type { Rules } from '../pattern.ts'

/** Everything that only looks: readings, states, history, status, alerts and help. */
export const QUESTIONS: Rules = {
  question: `[<ask>] (@read <reading> | @state <state> | @why <why> | @runtime <runtime> | @statistic <statistic>
    | @status <status> | @alerts <alerts>) | @help <help> | @acknowledge [<request>] <acknowledge>`,
  ask: `[<request>] [just] (tell [me | us] | show [me | us] | give (me | us) | get [me] | let me (know | see) | check [on]
      | read [out | me] | report | measure | display | look [at] | see | find out | list | fetch | confirm | take)
    | do you (know | have) | any idea | <wish> [to (know | see | check)] | i wonder | (can | could | may) i (get | have | see)`,
  'what-is': 'what <is> | whats | what was',
  'how-is': 'how <is> | hows',
  whether: 'if | whether',

  gauges: '<gauge> ([, | and] <gauge>)* [<here>]',
  gauge: '[current | latest | present | exact] [<place>] <channel>',
  reading: `[<what-is> | what about | how about | a] <gauges> [like | at | reading | showing | status | check | today]
    | <how-is> <gauges> [doing | looking] [today] | what <gauges> (is | are) [it | there] [<here> | <in-channel>]
    | what (does | do) <gauges> (say | read | show | look like) | what <gauges> do (we | you) have
    | how <adjective> (<is> <subject> | <subject> <is> [<here> | <in-channel>]) [today]
    | how (high | low | full) <is> <gauges>
    | (<is> <subject> | <whether> <subject> <is>) <so> <adjective> [enough] [<here> | <in-channel>]
    | <gauge> <is> <so> <adjective> @if-asked
    | (<is> <gauges> | <whether> <gauges> <is>) <so> (ok | okay | fine | normal | high | low | alright | good)
    | how many degrees [<is> <subject> | <here> | <in-channel>] @temperature
    | how (much | many) [free] <measure> [<is> [there | left | free | used | in use] | do (we | you) have [left]
      | (are we | am i | is it) (using | drawing) | is being (used | drawn)] [<here> | in air]
    | (do | does) <crop> need (water | watering) @moisture
    | [<what-is>] (status | state) of <gauges> | [<what-is>] <gauges> state
    | @binary (<is> <gauges> | <whether> <gauges> <is> | <gauges> [<is>] @if-asked) [still] <position> [or (<position> | not)]
    | @binary (<is> there [a | any] | any) <gauges> | @binary did (i | we | someone | anyone) leave <gauges> open`,
  subject: 'it [<here> | <in-channel>] | <gauge> [<here>] | <place>',
  'in-channel': '[in | inside | at] <channel>',
  adjective: `(warm | hot | cold | cool | chilly | freezing) @temperature | (humid | damp | muggy | dry) @humidity
    | (wet | moist) @moisture | (bright | dark | light) @illuminance | stuffy @co2 | heavy @weight | full @level`,
  position:
    'open{,ed} | closed | shut | ajar | on | off | up | down | online | offline | reachable | working | active | triggered',

  state: `(<is> <target> | <whether> <target> <is> | <target> [<is>] @if-asked) [still | already | actually] <condition>
      [or (<condition> | not)] [yet | already | still | <here>]
    | [<what-is>] [current] ((status | state) (of | on) <target> | <target> ['s] (status | state))
    | <how-is> <target> [doing] | <what-is> <target> doing | (what | how) about <target> | <target> @if-asked
    | (did | have) (i | you | we) (leave | left) <target> <condition>
    | (did | have) (you | i | we) (turn{,ed} | switch{,ed}) (<target> (on | off) | (on | off) <target>) [yet]
    | (<what-is> | (which | what) (output~ | device~ | relay~) <is> | <is> anything) [still] <condition> @everything
    | (check | check on) <target>`,
  condition: `[turned | switched | powered] (on | off) | running | working | going | active | stopped | idle | enabled
    | disabled | open{,ed} | closed | shut | lit | pumping | spinning | heating | blowing`,

  why: `(why | when | what time | how come) (did | was | is | 's | has | were | are) [last] <thing> [last | just] <happened> [last] [<period>]
    | (why | when | how come) <thing> [last | is | was] <happened> [<period>]
    | (who | what | (why | when) did you [last]) (<switched> (<way> <thing> | <thing> <way>) | <acted> <thing>) [last] [<period>]
    | when was last time <thing> [was] <happened> | what made <thing> <happened> [<period>]
    | (why | when) (did (you | we | i) [last] water [<crop>] | (were | was) <crop> [last] watered) [last] [<period>] @watering`,
  switched: 'turn{,ed} | switch{,ed} | put | shut',
  acted: 'start{,ed} | run | ran | open{,ed} | (stop{,ped} | close{,d}) @off',
  happened: `[been | get] ([<switched> | come | came | go | went | gone | kick{,ed} | cut] <way> | <acted> | running | working
    | start running | stop (running | working) @off | kick{,ed} in | shut down @off | not (running | on | working) @off)`,

  runtime: `[for] (how (long | often) | how many (times | minutes | hours | seconds) | how much [time]) & [<period>]
      & ([did | has | was | have | were | is] <thing> [has | was] <ran> [for] [in total] | did (you | we) (run <thing> | water [<crop>] @watering))
    | [<what-is>] [total] (<thing> ['s] <run-time> | <run-time> (of | for) <thing>) [<period>]
    | (did | has | was) <thing> <ran> [at all] <period>`,
  ran: '[been] (run | ran | running | work{,ed,ing} | start{,ed} | open{,ed} | [<switched> | come | came | go | went | stay{,ed}] on)',
  'run-time': '[total] (runtime | (run | running | on) time | usage)',

  statistic: `[<what-is> | what were] (<extreme> [recorded] <gauges> [recorded | reading] | <gauges> <extreme>) [was] [<period>]
    | [<what-is> | what were] <period> ['s] (<extreme> (<gauges> | @temperature) | <gauges>)
    | [what (was | were) | how was] <gauges> [like | was | history] <period>
    | [<what-is>] <gauges> (range | history) [<period>] | [<what-is>] range of <gauges> [<period>]
    | how <bound> (did <subject> (get | go | drop | fall | rise) | has <subject> (been | got{,ten}) | was <subject>)
      ([<period>] & [<here> | <in-channel>])
    | [<what-is>] (coldest @min | (warmest | hottest) @max) @temperature [temperature | it (got | was | has been) | it 's been] [<period>]
    | [<what-is>] (low @min | high @max) <period> @temperature`,
  extreme: '<one-extreme> [[and] <one-extreme>]',
  'one-extreme':
    '(lowest | min | minimum | low) @min | (highest | max | maximum | peak | high | top) @max | (average | avg | mean) @mean',
  bound: `(cold | cool | chilly) @temperature @min | (hot | warm) @temperature @max | dry @humidity @min
    | (humid | wet) @humidity @max | low @min | high @max`,

  status: `[<what-is> | a | an] [current | overall | full | quick | general] [system | your | <place>]
      (status [report | update | check] | overview | summary | report | update | situation | sitrep | state of things) [<here> | of <place> | of everything]
    | (<how-is> (everything | it | things | <place>) | how are you | how (things | everything) <is>) [going | doing | looking] [<here>] [today]
    | <what-is> (going on | happening | up | new) [<here>]
    | [<is>] (everything | all | things | <place>) [<is>] (ok | okay | fine | alright | all right | good | well | normal | in order) [<here>]
    | [<what-is>] [all] [current | latest] (readings | sensors | sensor (readings | values | data) | conditions) [<here>] | everything`,
  alert: 'alert~ | alarm~ | warning~',
  alerts: `[<is> there | do (we | i | you) have | what are] [any | all] [active | open | current | new] (<alert> | problems | issues) [active]
    | (what | which) <alert> are (there | active | open) | [<is>] (anything | something) wrong | <what-is> wrong`,
  acknowledge: `(ack | acknowledge{,d}) [all | that | this | it] [<alert>] | (silence | mute | dismiss | snooze) [all | that | this] <alert>
    | <alert> acknowledged | [i] (saw | have seen | got) <alert>`,
  help: `[/] help [me] | / start | [i] need help | what (can | do) you do | what can i (say | ask [you] | do)
    | [show | list] [me] [your | available] commands | what commands (are there | do you (know | understand | have | support))
    | how (do i use (you | this) | does this work | can you help [me]) | what do you understand | what are your (commands | capabilities)`,
}
