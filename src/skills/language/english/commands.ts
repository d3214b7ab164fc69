import type { Rules } from '../pattern.ts'

/** Switching. Verbs are listed form by form: no past tense, and no near miss, is ever a command. */
export const COMMANDS: Rules = {
  // After an article a verb is no verb: "the open valve", "the switch on the pump".
  command: `[<request>] [<urge>] !<determiner> <order> [<afterthought>]
    | (would | do) you mind @polite [<urge>] <ordering>
    | mind <ordering> @polite
    | (<wish> | (can | could | may) (i | we) (have | get) @polite | let 's have | lets have) <target>
      <wanted> [<for>] [<afterthought>]
    | <topic> (, | so) [<request>] <it-order> [<for>] [<afterthought>]
    | <crop> (<seems> <so> <feeling> | need{,s} water{,ing}) (, | so) (water <it> | give <it> (some water
      | a drink)) [<for>] @watering`,
  request: `(can | could | would | will) (you | u | ya) [possibly | maybe | perhaps] @polite
    | (can | could) we @polite
    | [do you] think you (can | could) @polite
    | any chance you (can | could) @polite
    | (would | could) you be (so kind as | kind enough | good enough | able) to @polite
    | (be a (dear | pal) | do [me] a favo{,u}r) [and]
    | you (can | may) | let 's | lets | let us | [<it-is>] time to
    | (<wish> | i'm asking | i am asking) you to
    | (i'd | i would) appreciate it if you (could | would)
    | (<it-is> | it'd be | it would be) great if you could
    | i (was wondering | wonder) if you (could | would) @polite
    | (is it | would it be) possible for you to @polite
    | we need to`,
  wish: "(i | we) (want | need | would like) | (i'd | id | we'd) like | need",
  urge: 'just | go [ahead] [and] | also | hurry up and',
  afterthought: '[again | already | too | as well] [<question-tag> | <if-you-like>]',
  'question-tag': ', (ok | okay | yeah) $ @polite | (will | would | could | can) (you | ya) @polite',
  'if-you-like': `if you (can | could | would | please | don't mind | dont mind | wouldn't mind)
    | if possible`,

  target: '<thing> [<more-things>] [<here>] | <everything>',
  'more-things': '(, <thing>)* (, | and [also] | plus | as well as) <thing>',
  thing: `[that | this | those | these | damn] <named> | both <named> | (all | both) [of] <named> @each
    | water @water`,
  named: '[<place>] <output>',
  everything: '(everything | it all | all [of them | output~ | device~ | relay~]) [<here>] @everything',

  order: `<switching> | <starting> | <stopping> | <opening> | <lighting> | <dimming>
    | <tend> [<for> | <duration>]`,
  switching: `<turn-way> <target> [back] [<for>]
    | <turn> <target> [back] <way> [<for>]
    | (<turn> [back] on <target> | <turn> <target> [back] on) <duration>
    | <turn-way> <for> <target>
    | <for> (<turn-way> <target> | <turn> <target> <way>)
    | <turn> (on <target> | <target> on) and (run it | (leave | keep) it (on | running) | let it run) <for>
    | (set | switch | turn) <target> to <way> [<for>]
    | get <target> <wanted> [<for>]
    | (keep | leave | have) <target> <wanted> <for>`,
  starting: `<start> <target> [up] [[and (run | leave) it [on]] <for> | <duration>]
    | (<start> & <for>) <target>
    | (fire | crank | spin | power) (<target> up | up <target>) [<for>]
    | (get | set | start) <target> (going | running | started) [<for>]
    | make <target> (run | start)
    | let <target> run [<for> | <duration>]
    | give <target> [a] [quick] <duration> [run | burst | blast | spin]
    | (give (me | us | it | <crop>) | <wish>) <duration> of <named>`,
  stopping: `@off (<stop> <target> | stop <target> [from] running | make <target> stop
      | (shut | power) (<target> & down) | (shut | cut | knock | close) (<target> & off)
      | ((cut | kill) [off] | (turn | switch | shut) off) power (to | for | on) <target>
      | (stop | quit | finish | end | pause) <tending>) [<for>]`,
  opening: `<open-or-close> [<fully>] <target> [back] [up] [<fully>] [<for> | <duration>]
    | <for> <open-or-close> <target>`,
  lighting: `@glows ((light [up] | give (me | us) [some] | <wish> some | let there be) <target>
      | ((put | turn | switch) (<target> & out) | (extinguish | douse) <target>) @off) [<for>]`,
  dimming: `<dim> <target> [<brightness>] [on | up | down] (to | at) <level> [<for>]
    | <turn> on <target> (to | at) <level> [<for>]
    | <dim> <brightness> (of | on) <target> to <level>`,
  ordering: `(turning | switching | putting | flipping | powering) ([back] <way> <target>
      | <target> [back] <way>) [<for>]
    | (starting [up] | running) <target> [<for>]
    | (stopping | killing | shutting (off | down)) <target> @off
    | shutting <target> (off | down) @off
    | (opening | (closing | shutting) @off) <target> @opens [<for>]
    | <tending> [<for>]`,
  terse: `(!<determiner> | @if-polite) (<target> [:] [back] <way> [<for> | <duration>]
      | <named> (<for> | <duration>) | <named> to <level> | <duration> of <named> @if-polite
      | <target> (start | stop @off) | <target> out @off @glows | <target> (close @off) @opens
      | <target> (open | (closed | shut) @off) @opens (@if-polite | <for>) | <way> with <target>)`,

  turn: `turn | switch | put | flip | flick | power | pop | kick | toggle | get | set | stick | bring
    | whack | hit | crank | bang | throw | click`,
  // Not every verb may have "off" next to it: to kick off or set off is to start, and to put off is to postpone.
  'turn-way': '(turn | switch | flip | flick | power | toggle) [back] <way> | !get <turn> [back] on',
  way: 'on | off @off',
  wanted: `[to be] ([turned | switched] [back] <way> | running | stopped @off
      | (open{,ed} | (closed | shut) @off) @opens)`,
  start: 'start [up] | run | start running | activate | enable | kick off | engage | energi{s,z}e | launch',
  stop: `stop [running] | kill | cut | halt | deactivate | disable | disengage | deenergi{s,z}e
    | de energi{s,z}e | shutdown | shutoff | turnoff | pause`,
  'open-or-close': '([crack] open [up] | (close [off | up] | shut) @off) @opens',
  'it-order': `<turn> <it> [back] <way> | (start | run) <it> [up] | <open-or-close> it
    | ((stop | kill) <it> | shut <it> (off | down)) @off`,
  topic: `<target> [<is> <so> (on | running | open | loud | noisy)]
    | <target> (has | 's) been (on | running) (long enough | too long | for ages)
    | <i-am> (done | finished) with <target>`,
  it: 'it | them',
  fully: 'fully | completely | all way',
  dim: `set | dim | put | turn [up | down] | switch | bring | run | brighten | lower | raise | change
    | adjust`,
  brightness: 'brightness | speed | level | power',

  tend: `(water | irrigate) <crop> @watering
    | (water | irrigate) <for> @watering
    | irrigate @watering | (start | begin) <tending>
    | give <crop> (some water | a (drink | water | watering)) @watering
    | (ventilate [<place>] | air [out] <place> [out]) @airing
    | (do | run) [a <duration>] watering @watering
    | get watering (going | started) @watering
    | give <crop> <duration> of water @watering`,
  tending: '(watering | irrigating) [<crop>] @watering | pumping [water] @watering | ventilating @airing',
  crop: `(plant~ | seedling~ | flower~ | tomato~ | cucumber~ | bed~ | soil | crop~ | veggies) [<here>]
    | <place>`,
}
