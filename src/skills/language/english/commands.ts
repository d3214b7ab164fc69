import type { Rules } from '../pattern.ts'

/** Switching. Verbs are listed form by form: no past tense, and no near miss, is ever a command. */
export const COMMANDS: Rules = {
  command: `[<request>] [<urge>] <order> [<afterthought>]
    | (would | do) you mind @polite [<urge>] <ordering> | mind <ordering> @polite
    | (<wish> | (can | could | may) (i | we) (have | get) @polite | let 's have | lets have) <target> <wanted> [<for>] [<afterthought>]
    | <target> [<is> <so> (on | running | open | loud | noisy)] (, | so) [<request>] <it-order> [<for>] [<afterthought>]
    | <target> (needs | has) to (be | go | come) <wanted> | <target> needs (turning | switching) <way>`,
  request: `(can | could | would | will) (you | u | ya) [possibly | maybe | perhaps] @polite
    | (can | could) we @polite | [do you] think you (can | could) @polite | any chance you (can | could) @polite
    | (would | could) you be (so kind as | kind enough | good enough | able) to @polite
    | (be a (dear | pal) | do [me] a favo{,u}r) [and] | you (can | may) | let 's | lets | let us | [<it-is>] time to
    | (<wish> | i'm asking | i am asking) you to | (i'd | i would) appreciate it if you (could | would)
    | (<it-is> | it'd be | it would be) great if you could
    | i (was wondering | wonder) if you (could | would) @polite | (is it | would it be) possible for you to @polite
    | (we | you) (need | have) to | i (think | guess) (we | you) can`,
  wish: "(i | we) (want | need | would like) | (i'd | id | we'd) like | need",
  urge: 'just | go [ahead] [and] | also | hurry up and',
  afterthought: `[again | already | too | as well] [<question-tag> | <if-you-like>]`,
  'question-tag': ', (ok | okay | yeah) $ @polite | (will | would | could | can) (you | ya) @polite',
  'if-you-like':
    "if you (can | could | would | please | don't mind | dont mind | wouldn't mind) | if possible",

  target: '<thing> [<more-things>] [<here>] | <everything>',
  'more-things': '(, <thing>)* (, | and [also] | plus | as well as) <thing>',
  thing:
    '[that | this | those | these | damn] <named> | both <named> | (all | both) [of] <named> @each | water @water',
  named: '[<place>] <output>',
  everything: '(everything | it all | all [of them | output~ | device~ | relay~]) [<here>] @everything',

  order: `<turn> [back] <way> <target> [back] [<for>] | <turn> <target> [back] <way> [<for>]
    | (<turn> [back] on <target> | <turn> <target> [back] on) <duration>
    | (<turn> <way> | <start>) <for> <target>
    | <for> (<start> <target> | <turn> (<way> <target> | <target> <way>) | <open-or-close> <target>)
    | <start> <target> [up] [[and (run | leave) it [on]] <for> | <duration>]
    | <turn> (on <target> | <target> on) and (run it | (leave | keep) it (on | running) | let it run) <for>
    | <stop> <target> [<for>] @off | stop <target> [from] running @off
    | (shut | power) (<target> down | down <target>) [<for>] @off
    | (shut | cut | knock | close) (<target> off | off <target>) [<for>] @off
    | ((cut | kill) [off] | (turn | switch | shut) off) power (to | for | on) <target> [<for>] @off
    | (fire | crank | spin | power) (<target> up | up <target>) [<for>]
    | (get | set | start) <target> (going | running | started) [<for>] | make <target> (run | start | stop @off) | (set | switch | turn) <target> to <way> [<for>]
    | let <target> (run | go) (<for> | <duration>) | let <target> run | (keep | leave | have) <target> <wanted> <for> | give <target> [a] [quick] <duration> [run | burst | blast | spin]
    | <open-or-close> [<fully>] <target> [back] [up] [<fully>] [<for> | <duration>] | (light [up] | (<put> out | extinguish) @off) <target> @glows [<for>]
    | <put> <target> out [<for>] @off @glows | give (me | us) [some] <target> @glows
    | (give (me | us | it | <crop>) | <wish>) <duration> of <target> | (<wish> | let there be) some <target> @glows
    | <dim> <target> [<brightness>] [on | up | down] (to | at) <level> [<for>] | <turn> on <target> (to | at) <level> [<for>]
    | <dim> <brightness> (of | on) <target> to <level>
    | <tend> [<for> | <duration>] | (stop | quit | finish | end | pause) <tending> [<for>] @off`,
  ordering: `(turning | switching | putting | flipping | powering) ([back] <way> <target> | <target> [back] <way>) [<for>]
    | (starting [up] | running) <target> [<for>] | (stopping | killing | shutting (off | down)) <target> @off
    | shutting <target> (off | down) @off | (opening | (closing | shutting) @off) <target> @opens [<for>]
    | <tending> [<for>]`,
  terse: `<target> [:] [back] <way> [<for> | <duration>] | <named> (<for> | <duration>) | <named> to <level>
    | <duration> of <named> @if-polite | <target> (start | stop @off) | <target> out @off @glows | <target> (close @off) @opens
    | <target> (open | (closed | shut) @off) @opens (@if-polite | <for>) | <way> with <target>`,

  turn: 'turn | switch | put | flip | flick | power | pop | kick | toggle | get | set | stick | bring | whack | bang | throw | click',
  way: 'on | off @off',
  wanted:
    '[to be] ([turned | switched] [back] <way> | running | stopped @off | (open{,ed} | (closed | shut) @off) @opens)',
  start: 'start [up] | run | start running | activate | enable | engage | energi{s,z}e | launch',
  stop: `stop [running] | kill | cut | halt | deactivate | disable | disengage | deenergi{s,z}e | de energi{s,z}e
    | shutdown | shutoff | turnoff
    | pause`,
  'open-or-close': `(open [up] | (close [off | up] | shut) @off) @opens`,
  'it-order': `<turn> (it | them) [back] <way> | (start | run) (it | them) [up] | <open-or-close> it
    | ((stop | kill) (it | them) | shut (it | them) (off | down)) @off`,
  put: `put | turn | switch`,
  fully: `fully | completely | all way`,
  dim: 'set | dim | put | turn [up | down] | switch | bring | run | brighten | lower | raise | change | adjust',
  brightness: 'brightness | speed | level | power',

  tend: `(water | irrigate) <crop> @watering | (water | irrigate) <for> @watering | irrigate @watering
    | (start | begin) <tending> | give <crop> (some water | a (drink | water | watering)) @watering
    | (ventilate [<place>] | air [out] <place> [out]) @airing
    | (do | run) watering @watering | get watering (going | started) @watering | give <crop> <duration> of water @watering`,
  tending: '(watering | irrigating) [<crop>] @watering | pumping [water] @watering | ventilating @airing',
  crop: '(plant~ | seedling~ | flower~ | tomato~ | cucumber~ | bed~ | soil | crop~ | veggies) [<here>] | <place>',
}
