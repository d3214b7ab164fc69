import type { Rules } from '../pattern.ts'

/** Everything that only looks: readings, states, history, status, alerts and help. */
export const QUESTIONS: Rules = {
  question: `[<ask>] (@read <reading> | @status <status> | @state <state> | @why <why> | @runtime <runtime>
    | @statistic <statistic> | @alerts <alerts>) [<aside>] | @help <help> | @acknowledge [<request>] <acknowledge>`,
  ask: `[<request>] [just] (tell [me | us] | show [me | us] | give (me | us) | get [me] | let me (know | see) | check [on]
      | read [out | me] | report | measure | display | look [at] | see | find out | list | fetch | confirm | take | send [me] | grab
      | pull up | double check | have a look [at] | take a look [at] | remind me)
    | do you (know | have) | any idea | <wish> [to (know | see | check)] | (i wonder | [<i-am> | i was] (wondering | curious)) | (can | could | may) i (get | have | see)`,
  'what-is': 'what <is> | whats | what was',
  'how-is': 'how <is> | hows',
  whether: `if | whether`,
  aside: `today | again | exactly | then`,
  'is-it': `(isn't | isnt | aren't | is | are) (it | they) | , (right | yes | yeah | correct) @if-asked`,
  'did-someone': `(did | have | has) (i | you | we | someone | somebody | anyone | anybody) [remember to]`,

  gauges: '<gauge> ([, | and] <gauge>)* [<here>]',
  gauge: `[current | latest | present | exact] [<place>] <channel>`,
  showing: `like | at | reading | showing | saying | looking like | doing | up to | status | check | update | percentage | data`,
  'in-unit': `in (celsius | c | degrees | percent | hpa)`,
  reading: `[<what-is> | what about | how about | a] <gauges> [<showing> | <in-unit>] [<here>]
    | <how-is> <gauges> [doing | looking | holding up] [<here>] | what <gauges> (is | are) [it | there] [<here> | <in-channel>]
    | (what (does | do) | <what-is>) <gauges> (say | read | show | look like) | what <gauges> <is> | what <gauges> (is | are) we at | what <gauges> do (we | you) have
    | how <adjective> (<is> <subject> | <subject> <is> [<here> | <in-channel>]) [getting]
    | how (high | low | full) <is> <gauges>
    | (<is> <subject> | <whether> <subject> <is>) <so> <adjective> [enough | out] [or (<word> | not)] [<here> | <in-channel>]
    | [<gauge> | it] [<is>] <so> <adjective> [enough] [<here>] @if-asked | (has | did) <gauge> (dried | dry) out @humidity
    | (<is> <gauges> | <whether> <gauges> <is>) <so> (ok | okay | fine | normal | high | low | alright | good)
    | how many degrees [<is> <subject> | <here> | <in-channel>] @temperature
    | how (much | many) [free] <measure> [<is> [there | left | free | used | in use] | do (we | you) have [left]
      | (are we | am i | is it) (using | drawing) | is being (used | drawn)] [<here> | <in-channel>]
    | ((do | does) <crop> need | <whether> <crop> need{,s}) (water | watering) @moisture | <is> <crop> thirsty @moisture
    | [<what-is>] (status | state) of <gauges> | [<what-is>] <gauges> state
    | @binary (<is> <gauges> | <whether> <gauges> <is> | <gauges> [<is>] @if-asked) [still] <position> [or (<position> | not)]
    | @binary <gauges> <position> or (<position> | not) | @binary <gauges> <is> [still] <position> <is-it>
    | @binary (<is> there [a | any] | any) <gauges> | @binary <did-someone> ((leave | left) <gauges> <position> | (close{,d} | shut | open{,ed}) <gauges>)
    | @binary (has | was) <gauges> [been] [left] <position>`,
  subject: 'it [<here> | <in-channel>] | <gauge> [<here>] | <place>',
  'in-channel': '[in | inside | at] <channel>',
  adjective: `(warm | hot | cold | cool | chilly | freezing) @temperature | (humid | damp | muggy | dry) @humidity
    | (wet | moist) @moisture | (bright | dark | light) @illuminance | stuffy @co2 | heavy @weight | full @level`,
  position:
    'open{,ed} | closed | shut | ajar | on | off | up | down | online | offline | reachable | working | active | triggered',

  state: `(<is> <target> | <whether> <target> <is> | <target> [<is>] @if-asked) [still | already | actually] <condition>
      [or (<condition> | not)] [yet | already | still | <here>]
    | [<what-is>] [current] ((status | state | position) (of | on) <target> | <target> ['s] (status | state))
    | <how-is> <target> [doing] | <what-is> <target> doing | (what | how) about <target> | <target> @if-asked
    | <target> (<condition> or (<condition> | not) | <is> [still] <condition> <is-it> | check)
    | what (position | state) <is> <target> [in] | (has | did) <target> [been] (<condition> | stop | start | <switched> (on | off)) [yet]
    | (<is> <crop> (being | getting) watered | are (you | we) [still] watering [<crop>]) @watering
    | <did-someone> (leave | left) <target> <condition>
    | <did-someone> (turn{,ed} | switch{,ed}) (<target> (on | off) | (on | off) <target>) [yet]
    | (check | check on) <target>`,
  condition: `[turned | switched | powered] (on | off) | running | working | going | active | stopped | idle | enabled
    | disabled | open{,ed} | closed | shut | lit | pumping | spinning | heating | blowing | flowing | operating | in use`,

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
      (status [report | update | check] | overview | summary | report | update | situation | sitrep | state of things
      | rundown | run down | lowdown | recap | snapshot | picture | latest | stats | numbers | check | health [check]) [<here> | (of | on | for) (<place> | everything | things | [all] (sensors | devices))]
    | (<how-is> (everything | it | things | <place> | plants | system) | how are (you | we) | how (things | everything) <is>) [going | doing | looking] [<here>] [today]
    | <what-is> (going on | happening | up | new) [<here>]
    | [<is>] (everything | all | things | <place>) [<is>] [running | working | going | looking] (ok | okay | fine | alright | all right | good | well | normal | in order | smoothly) [<here>]
    | [<what-is>] [all] [current | latest] (readings | sensors | sensor (readings | values | data) | conditions) [<here>] | everything
    | (<what-is> | (which | what) (output~ | device~ | relay~) <is> | <is> anything) [still] <condition> [and <what-is> <condition>]
    | how (do | does) (things | everything | it | <place>) look | (fill me in | catch me up | update me | bring me up to (speed | date))
    | what (do | are) [all] sensors (say{,ing} | show{,ing}) | what <is> state of (everything | <place>) | anything (i should know | to report)`,
  alert: 'alert~ | alarm~ | warning~',
  alerts: `[<is> there | do (we | i | you) have | what are] [any | all] [active | open | current | new] (<alert> | problems | issues) [active]
    | (what | which) <alert> are (there | active | open) | [<is>] (anything | something) wrong | <what-is> wrong`,
  acknowledge: `(ack | acknowledge{,d}) [all | that | this | it] [<alert>] | (silence | mute | dismiss | snooze) [all | that | this] <alert>
    | <alert> acknowledged | [i] (saw | have seen | got) <alert>`,
  help: `[/] help [me] | / start | [i] need help | what (can | do) you do | what can i (say | ask [you] | do)
    | [show | list] [me] [your | available] commands | what commands (are there | do you (know | understand | have | support))
    | how (do i use (you | this) | does this work | can you help [me]) | what do you understand | what are your (commands | capabilities)`,
}
