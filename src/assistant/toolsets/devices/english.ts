import type { Rules } from '../../grammar/pattern.ts'

export const ENGLISH: Rules = {
  asked: '| @read <reading> | @status <status> | @state <state>',
  question: '| @help <help>',
  fetched: '| @read <gauges> [<showing>] | @status <status> | @state <target> (status | state)',

  order: '| <switching> | <starting> | <stopping> | <opening> | <lighting> | <dimming> | <tend>',
  switching: `<turn-way> [<for>] <target> | <turn> <target> [right | straight] [back] <way>
    | (<turn> [back] on <target> | <turn> <target> [back] on) <and-leave-it>
    | (set | switch | turn | put | change | flip | toggle) <target> [state | status] (to | in | into
      | <becomes>) <position-wanted> [position | state | mode]
    | make <way> <target>
    | (put | turn | switch) (a <named> on | on a <named>) | (get | make) <target> <wanted>
    | (keep | leave | have | hold) <target> <wanted> <for>
    | (turn | switch | shut) (of <target> | <target> of $) @off | (turnon | switchon | poweron) <target>
    | (give | apply | restore | supply | send) power to <target>`,
  'and-leave-it': `and (run <it> | (leave | keep) <it> [on | running | going | open] | let <it> (run | go
      | work)) (<for> | <length>)`,
  starting: `<start> [<for>] <target> [back] [up] [<and-leave-it>]
    | (fire | crank | spin | power | boot | rev) (<target> [back] up | [back] up <target>)
    | (get | set | start) <target> (going | running | started | working | spinning | blowing | pumping
      | fired up)
    | make <target> [to] (run | start | work | go | spin | blow)
    | let <target> ((run | work | spin | blow | flow) (!!(<for> | <length>) | !<for> !<length> @hedged)
      | go <for>) | crank <target> | blast <target> <for>
    | have <target> run <for> | give <target> [a] [quick] <length> [run | burst | blast | spin]
    | (give (me | us | it | <crop>) | gimme | do | <wish> @wished) <length> (of | on | with) <named>`,
  stopping: `@off ([stop [stop]] <stop> <target> | stop <target> [from] (running | pumping | spinning
      | blowing) | make <target> stop | (shut | power | close) (<target> & down) | (shut | cut | knock
      | close | kill | stop) (<target> & [back] off) | ((cut | kill | remove) [off] | (turn | switch
      | shut) off) power (to | for | on | from) <target> | give <target> a (rest | break)
      | put <target> on (pause | hold) | (silence | mute | hush | snooze) <target> @sounds | stop to water <crop> @watering | (stop | quit | finish | end | pause | cease | halt | cut
      | enough @wished) [with] <tending>)`,
  opening: `<open-or-close> [<fully>] <target> [back] [up] [<fully>] [<and-leave-it>]
    | (crack | turn | get | put | throw) <target> [wide] open @opens`,
  lighting: `@glows ((light [up] | illuminate | (give (me | us) | gimme) [<some>] | (<may-i-have> | get [me
      | us]) <some> | let there be @hedged) <target> [up] | ((put | turn | switch) (<target> & out) | (extinguish
      | douse) <target>) @off)
    | (open | close @off) <target> @shines | bring (<target> & up) @shines`,
  some: 'some | a (little | bit of) | a little bit of',
  dimming: `<dim> <target> [<brightness>] [on | up | down] (to | at) <level>
    | <turn> on <target> (to | at) <level> | <dim> <brightness> (of | on) <target> to <level>`,

  gauges: '<gauge> ((, | and | plus | !, @beside) <gauge>)* [<here>]',
  gauge: '[that | current | latest | present | exact] [<place>] <channel>',
  showing: `like | at | reading | showing | saying | looking like | doing | up to | status | check | update
    | percentage | % | data`,
  'in-unit': 'in (celsius | c | degrees | percent | hpa)',
  reading: `[<what-is> | what about | how about | <what-is> (up | going on | happening) with
      | what percent <is> | a] <gauges> [<showing> | <in-unit>] [<here>]
    | <how-is> <gauges> [doing | looking | holding up] [<here>]
    | what <gauges> (is | are) [it | there] [<in-channel> | <here>]
    | (what (does | do) | <what-is>) <gauges> (say | read | show | look like) | what <gauges> <is>
    | what <gauges> (is | are) we at | what <gauges> do (we | you) have
    | how <adjective> (<is> <subject> | <subject> <is> [<in-channel> | <here>]) [getting @trend]
    | how (high | low | full) @height <is> <gauges>
    | (<is> <subject> | <whether> <subject> <is>) <so-or-getting> <adjective> [enough @judged | out] [or (<feeling> | not
      | what)] [<in-channel> | <here>]
    | [<gauge> | it] [<is>] <so-or-getting> <adjective> [enough @judged] [<here>] @if-asked
    | (has | did) <gauge> (dried | dry) out @humidity
    | (<is> <gauges> | <whether> <gauges> <is>) <so-or-getting> ((ok | okay | fine | normal | (high | low) @height | alright
      | good) @judged | (rising | falling | dropping) @trend)
    | ((was | were) <gauges> | (has | have) <gauges> been | did <gauges> stay) @past (ok | okay | fine | normal
      | alright | all right | (in | within) (range | [its] limits)) @judged [<period>]
    | how many degrees [<is> <subject> | <in-channel> | <here>] @temperature
    | how (much | many) @amount [free] <measure> [<is> [there | left | free | used | in use] | do (we
      | you) have [left] | (are we | am i | is it) (using | drawing) | is being (used
      | drawn)] [<in-channel> | <here>]
    | ((do | does) <crop> need | <whether> <crop> need{,s}) (water | watering) @moisture @judged
    | <is> <crop> thirsty @moisture @judged | [<what-is>] (status | state) of <gauges> | [<what-is>] <gauges> state
    | @binary (<is> <gauges> | <whether> <gauges> <is> | <gauges> [<is>] @if-asked) [still | properly
      | fully | actually | definitely] <position> [or (<position> | not)]
    | @binary <gauges> <position> or (<position> | not) | @binary <gauges> <is> [still] <position> <is-it>
    | @binary (<is> there [a | any] | any) <gauges>
    | @binary <did-someone> ((leave | left) <gauges> <position> | (close{,d} | shut | open{,ed}) <gauges>)
    | @binary <whether> (i | we) [have] (left <gauges> <position> | (closed | shut) <gauges>)
    | @binary @past (has | was) <gauges> [been] [left] <position> | <what-is> it like [<here>] <gauges> wise
    | <gauges> wise <how-is> it [looking] | how much water <is> [there] in <crop> @moisture`,
  'so-or-getting': '!getting <so> | !!(getting) <so> @trend',
  subject: 'it [<in-channel> | <here>] | <gauge> [<here>] | <place>',
  'in-channel': '[in | inside | at] <channel>',
  adjective: `(warm | hot | cold | cool | chilly | freezing) @temperature
    | (humid | damp | muggy | dry) @humidity | (wet | moist) @moisture
    | (bright | dark | light) @illuminance | stuffy @co2 | heavy @weight | full @level`,
  position: `open{,ed} | closed | shut | ajar | on | off | up | down | online | offline | reachable
    | working | active | triggered | wide open | cracked open | (closed | shut) (properly | tight) | close`,

  state: `(<is> <target> | <whether> <target> <is> | <target> [<is>] @if-asked) [still | already | actually
      | properly | fully] <condition> [or (<condition> | not)] [yet | already | still | <here>]
    | [<what-is>] [current] ((status | state | position) (of | on) <target> | <target> ['s] (status
      | state))
    | <how-is> <target> [doing] | <what-is> <target> doing
    | ((what | how) about | <what-is> (up | going on | happening) with) <target> | <target> @if-asked
    | <target> (<condition> or (<condition> | not) | <is> [still] <condition> <is-it> | check)
    | what (position | state) <is> <target> [in]
    | (has | have | did) <target> [been @past | get] (<condition> | stop | start | open | close | (come | go
      | gone | kick{,ed}) (on | off | in) | <switched> (on | off)) [yet]
    | (<is> <crop> (being | getting) watered | (are (you | we) | is it) [still] watering [<crop>]) @watering
    | <whether> (i | we) [have] left <target> <condition>
    | <did-someone> (leave | left) <target> <condition>
    | <did-someone> (<switched> (<target> (on | off) | (on | off) <target>) | (close{,d} | shut | open{,ed}
      | stop{,ped} | start{,ed}) <target>) [yet | already]
    | (check | check on) <target> | <what-is> <target> up to
    | <is> there (a | any) <named> <condition> [<here>] | which way <is> <target> [set | turned]
    | <is> <target> in <condition> (position | state)
    | [just] (check{,ing} | confirm{,ing} | making sure) [that] <target> <is> [still] <condition>`,
  condition: `[turned | switched | powered] (on | off) | running | working | going | active | stopped | idle
    | enabled | disabled | open{,ed} | closed | shut | lit | pumping | spinning | heating | blowing
    | flowing | operating | in use | energi{s,z}ed | engaged | activated | deactivated | powered [up | down]
    | live | burning | shining | glowing | turning | out | shut (off | down) | started | paused | watering
    | operational | inactive | left (on | open | running) | up and running | doing anything`,

  status: `[<what-is> | a | an] [current | overall | full | quick | general] [system | your
      | <place>] (status [report | update | check] | overview | summary | report | update | situation
      | sitrep | state of things | dashboard | rundown | run down | lowdown | recap | snapshot | picture
      | latest | stats | numbers | check | health [check]) [<here> | (of | on | for) (<place> | everything
      | things | [all] (sensors | devices))]
    | (<how-is> (everything | it | things | <place> | plants | system) | how are (you | we) | how (things
      | everything) <is>) [going | doing | looking] [<here>] [today]
    | <what-is> (going on | happening | up | new) [<here>]
    | [<is>] (everything | all | things | <place>) [<is>] [running | working | going | looking] (ok | okay
      | fine | alright | all right | good | well | normal | in order | smoothly) [<here>]
    | @if-devices [<what-is>] [all] [current | latest] (readings | sensors | sensor (readings | values
      | data) | conditions) [<here>]
    | everything
    | @if-devices (<what-is> | (which | what) (output~ | device~ | relay~) <is>
      | <is> anything) [still] <condition> [and <what-is> <condition>]
    | how (do | does) (things | everything | it | <place>) look
    | (fill me in | catch me up | update me | bring me up to (speed | date))
    | @if-devices what (do | are) [all] sensors (say{,ing} | show{,ing}) | run me through everything
    | <what-is> [current] state of (everything | <place>) | anything (i should know | to report)
    | where (do (we | things) stand | are we at) | how goes it | what (have you got | do you see)
    | (any | what <is>) news | brief me | <what-is> (deal | story | word | score) [<here>]
    | how <is> it all [going | looking]`,
  help: `[/] help [me] | / start | [i] need help | what (can | do) you do
    | what can i (say | ask [you] | do) | [show | list] [me] [your | available] commands
    | what commands (are there | do you (know | understand | have | support))
    | how (do i use (you | this) | does this work | can you help [me]) | what do you understand
    | what are your (commands | capabilities)`,

  // A question of no set form is one subject among these words, which only ask how things are now. None
  // speaks of the past, the future, a cause, advice or another place, so no other question can match.
  asks: `@asking (whether | (!<wish> | !!(<wish> to)) <ask> [if] | status | state | check | reading
      | info{,rmation} | update | or (not | what | no) | (what | how) about)
    | <is> !there | does | do (we | you) have | has | have | got | it | its | you | u | we | i | me | any
    | of | with | and | so | just | like | then | exactly | actually | really | still | already | yet
    | today @today | again | current | latest | present | actual | exact | live | real time | <here>
    | (isn't | isnt | aren't) (it | they) | right | correct | yes | yeah | look{,s,ing} | doing | going
    | say{,s,ing} | show{,s,ing} | read{,s} | quick | : | up with | even | at all
    | this morning @this-morning | definitely | roughly | approximately | kinda`,
  opener: '[@asking (<is> !there | does | do (we | you) | has | have)]',
  what: '@asking (what{,s} | wat) !([<is>] (a | an))',

  'loose-reading': `<opener> <asks-reading>* (<gauges> | <quality> | how (much | many) @asking @amount [<is>
      | of] <measure> [<is> there] | <measure> [<is>] how (much | many) @asking) <asks-reading>*`,
  'asks-reading': `<asks> | <what> | @asking (how{,s} | which) | a | in <crop> @moisture | <quality> | at
    | sitting at | get | getting @trend | feel{,s} | measur{e,es,ing,ement} | report{s,ing} | indicat{e,es,ing}
    | number~ | figure~ | value~ | data | <in-unit> | (on | from | according to) (sensor | gauge | meter)
    | [how (many | much) @asking] (percent{,age} | %) | (high | low) @height | holding [up] | or
    | (ok | okay | alright | fine | enough | for <crop>) @judged
    | (rising | falling | dropping | steady | going (up | down)) @trend`,
  quality: `[very | too | so | quite | pretty | really | a bit] <adjective>
    | [how (many | much) @asking] (degrees | celsius) @temperature
    | [how many @asking] (hpa | hectopascals | millibars | mbar | mmhg) @pressure
    | (dried | drying @trend) [out | up] @humidity | (warmed | heated | warming) up @temperature @trend
    | (cooled | cooling) (down | off) @temperature @trend | (soggy | parched | soaked) @moisture
    | temp{,erature} @temperature`,

  'loose-position': '<opener> <asks-position>* <gauges> <asks-position>*',
  'asks-position': `<asks> | <position> | or | properly | fully | standing | left | been left @past
    | @asking did (i | we | you | (someone | anyone) @past) (leave | close | shut)`,

  'loose-state': '<opener> (!<condition> <asks-state>)* <target> <asks-state>*',
  'asks-state': `<asks> | <what> !does | @asking <how-is> | <condition> | or | position | work{,s} | run{,s}
    | properly | fully | completely | @asking did (i | we | you | someone | anyone) leave | left | been left`,

  'loose-status': '<opener> <asks-status>* <overall> (<asks-status> | <overall>)*',
  'asks-status': `<asks> | <what> | @asking how{,s} | a | an | about | anything | full | overall | general
    | complete | brief | short | whole | entire | little | big | all | your | on | for | from | stand{,ing}
    | holding up | ok | okay | fine | alright | all right | good | well | normal | in order | under control
    | @asking (sup | [<request>] (run | take | walk) me through) | getting on | that <is>
    | as (it | they) should be | as (usual | expected) | states | happy | healthy | behaving`,
  overall: `@asking (status | overview | summary | report | situation | sitrep | rundown | lowdown
      | snapshot | recap | briefing | update{,s} | news | dashboard | stats | picture)
    | everything | things | system | <place> | setup | happening | going on
    | @if-devices (readings | sensor{,s} | output{,s} | device{,s} | values | measurements | conditions
      | numbers
      | equipment)
    | @asking anything ((i | we) (should | need to | ought to) (know | worry | be (aware | worried)) [about
      | of]
      | to (worry about | report) | (unusual | odd | amiss | new))
    | @asking [<request>] sum (things | it) up`,
}
