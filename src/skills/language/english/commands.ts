import type { Rules } from '../pattern.ts'

/** Switching. Verbs are listed form by form: no past tense, and no near miss, is ever a command. */
export const COMMANDS: Rules = {
  command: `[<request>] [<urge>] <order> [<afterthought>]
    | (would | do) you mind @polite [<urge>] <ordering> | mind <ordering> @polite
    | <wish> <target> <wanted> [<for>]
    | <target> <is> <so> (on | running | loud | noisy) (, | so) [<request>] <stop-it>
    | <terse>`,
  request: `(can | could | would | will) (you | u | ya) [possibly | maybe | perhaps] @polite
    | (can | could) we @polite | [do you] think you (can | could) @polite | any chance you (can | could) @polite
    | (would | could) you be (so kind as | kind enough | good enough | able) to @polite
    | (be a (dear | pal) | do [me] a favo{,u}r) [and] | you (can | may) | let 's | lets | let us | [<it-is>] time to
    | (<wish> | i'm asking | i am asking) you to | (i'd | i would) appreciate it if you (could | would)
    | (<it-is> | it'd be | it would be) great if you could`,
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
    | <for> <start> <target>
    | <start> <target> [up] [[and (run | leave) it [on]] <for> | <duration>]
    | <turn> (on <target> | <target> on) and (run it | (leave | keep) it (on | running) | let it run) <for>
    | <stop> <target> [<for>] @off | stop <target> [from] running @off
    | (shut | power) (<target> down | down <target>) [<for>] @off
    | (shut | cut | knock) (<target> off | off <target>) [<for>] @off
    | (cut | kill) power (to | for | on) <target> @off
    | (fire | crank | spin | power) (<target> up | up <target>) [<for>]
    | (get | set) <target> (going | running | started) [<for>] | (set | switch | turn) <target> to <way> [<for>]
    | let <target> run <for> | (keep | leave | have) <target> <wanted> <for> | give <target> [a] <duration> [run | burst | blast]
    | let 's have <target> <wanted>
    | <open-or-close> <target> [up] [back] [<for> | <duration>] | (light [up] | put out @off) <target> @glows [<for>]
    | put <target> out @off @glows | give (me | us) [some] <target> @glows
    | <dim> <target> [<brightness>] [on | up | down] (to | at) <level> [<for>] | <turn> on <target> (to | at) <level> [<for>]
    | <dim> <brightness> (of | on) <target> to <level>
    | <tend> [<for> | <duration>] | (stop | quit | finish) <tending> @off`,
  ordering: `(turning | switching | putting | flipping | powering) ([back] <way> <target> | <target> [back] <way>) [<for>]
    | (starting [up] | running) <target> [<for>] | (stopping | killing | shutting (off | down)) <target> @off
    | shutting <target> (off | down) @off | (opening | (closing | shutting) @off) <target> @opens [<for>]
    | <tending> [<for>]`,
  terse: `<target> [back] <way> [<for> | <duration>] | <named> (<for> | <duration>) | <named> to <level>
    | <target> (start | stop @off) | <target> out @off @glows | <target> (close @off) @opens
    | <target> (open | (closed | shut) @off) @opens (@if-polite | <for>) | <way> with <target>`,

  turn: 'turn | switch | put | flip | flick | power | pop | kick | toggle | get | set | stick | bring',
  way: 'on | off @off',
  wanted:
    '[to be] ([turned | switched] [back] <way> | running | stopped @off | (open{,ed} | (closed | shut) @off) @opens)',
  start: 'start [up] | run | start running | activate | enable | engage | energi{s,z}e | launch',
  stop: `stop [running] | kill | cut | halt | deactivate | disable | disengage | deenergi{s,z}e | de energi{s,z}e
    | shutdown | shutoff | turnoff`,
  'stop-it': '((turn | switch | shut) (it | them) off | (stop | kill) (it | them)) @off',
  'open-or-close': '(open [up] | (close [off | up] | shut) @off) @opens',
  dim: 'set | dim | put | turn [up | down] | switch | bring | run | brighten | lower | raise | change | adjust',
  brightness: 'brightness | speed | level | power',

  tend: `(water | irrigate) <crop> @watering | (water | irrigate) <for> @watering | irrigate @watering
    | (start | begin) <tending> | give <crop> (some water | a (drink | water | watering)) @watering
    | (ventilate [<place>] | air [out] <place> [out]) @airing`,
  tending: '(watering | irrigating) [<crop>] @watering | pumping [water] @watering | ventilating @airing',
  crop: '(plant~ | seedling~ | flower~ | tomato~ | cucumber~ | bed~ | soil | crop~ | veggies) [<here>] | <place>',
}
