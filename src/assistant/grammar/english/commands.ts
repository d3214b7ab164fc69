import type { Rules } from '../pattern.ts'

/** Orders to switch. Each verb form is listed, so that no past tense or similar word is a command. */
export const COMMANDS: Rules = {
  // A word after an article is not read as a verb: "the open valve", "the switch on the pump".
  command: `@direct [<for> | (in | at) <place>] ([<request>] [<urge>] !<determiner> <order>
      | <would-you-mind> [<urge>] <ordering> | <may-i-have> <target> (<wanted> | <for>) | <passive> @hedged
      | <please> @please be <ordering> | off <target> @off @if-polite | <topic> [so | yeah | yes | ok | okay
      | and] [<request>] [<urge>] <it-order> | <crop> <thirst> [so] [<request>] (water <it>
      | give <it> <a-drink>) @watering) <details> [<afterthought>]`,
  details: `[(<for> | !<hang-on> <length>) [<at-most>]] & [<here>] & [<for-whom>] & [<anyway>] & [again | already | once (more | again) | back
      | (too | as well | then $) @probing]`,
  restatement: `[so | yeah | yes] [<request>] [<urge>] (<it-order> | !<determiner> <order>) <details>`,
  'hang-on': ', [just] (a | one) (sec{,ond} | min{,ute})',
  'at-most': `(, | and | but) (no | not a (second | minute)) !, (more | longer) | tops | max | at most
    | , (that <is> | thats) all (it | they) need{,s}
    | in (all | total)`,
  'for-whom': '(for | over | above) <crop>',
  passive: `(can | could) <target> (be <wanted> | (go | come) <way>)
    | <target> ((need{,s} to | ha{s,ve} to | must) (go | be (turned | switched | shut)) | can go) off @off
    | <target> need{,s} ((turning | switching | shutting) <way> | (opening | (closing
      | shutting) @off) @opens | stopping @off)`,
  // After a pause, "anyway" may only change the subject, so it is tagged as doubtful.
  anyway: '(!, | , @offhand) (anyway | anyhow | regardless | all same) @force @aside',
  'then-off': `([and] then | and) ([(turn | switch | shut) <it>] off | stop [<it>] | (close
      | shut) <it>) [again | automatically] @if-timed @if-on`,

  request: `<asking-you> @polite | <telling-you> | (let 's | lets | let us) @wished | <hedge> @hedged`,
  'asking-you': `(can | could | would | cud) <you> [possibly | maybe | perhaps | like]
    | any chance <you> (can | could)
    | (would | could | will) <you> be ([so] (kind | good) [enough] [as] | a (dear | pal | love | darling
      | sport)) (to | and)
    | (can | could | would | will) <you> <do-a-favour> | (can | could | may) i (ask | trouble) <you> to
    | (i'd | i would | we'd | we would | id) (appreciate it | be (grateful | obliged)) if <you> (could | would
      | can)`,
  'telling-you': `<do-a-favour> | be [so] (kind | good) [enough] [as] [to | and] | <please> @please (to | <you>)
    | (<wish> | i'm asking | i am asking | i (ask | request | beg | order)) <you> to
    | (i | we) (want | need) that <you>`,
  'do-a-favour': `(be a{,n} (dear | pal | love | darling | sport | angel | star | gem | lamb | good (lad | boy
      | bot)) | do [me | us] a (favo{,u}r | solid) | help [me] out) [and] | help [me] (and | ,)`,
  // Phrases of ability, permission, need and intention may be requests or may be meant literally.
  hedge: `will <you> [possibly | maybe | perhaps | like] | (can | could) (we | someone | somebody)
    | [do <you>] (think | reckon) <you> (can | could) | (is there any (chance | way) | any way) <you> (can | could)
    | ((would | could | will) <you> be | are <you> | is it | would it be) (able | possible [for <you>]) to
    | ([i] [was] wondering | i wonder) if <you> (could | would | can | might) | (can | could | may) i get <you> to
    | <you> (can | may | must | need to | have to | gotta) | (we | you) could | feel free to | [you'd | you had] better
    | [<it-is>] [about | high] time to | [we] need to | (i (want | would like) | i'd like | id like) to | i wanna
    | [(i'd | i would | we'd | we would | id) (be glad | love it) | (<it-is> | it'd be | it would be
      | would be) (great | nice | lovely | good | helpful)] if <you> (could | would)
    | [(can | could | would | will) <you>] help [me] !,`,
  you: 'you | u | ya',
  wish: `(i | we) [really | just] (want | need | would (like | love)) | (i'd | id | we'd) (like | love)
    | need | want | would like`,
  'would-you-mind': `((would | do) <you> mind [terribly | awfully] | [<you>] mind
      | any chance of you) @polite | any chance of @hedged`,
  'may-i-have': `(<wish> | (let 's | lets) have) @wished | (!!<daydream> <wish> | (can | could | may) (i
      | we) (have | get)) @hedged`,
  daydream: '[<word>] [would] love',
  // "Just shut the valve" may report what the speaker has just done, so it is tagged as hedged.
  urge: 'just [!!(put | shut | cut | set | hit | let) @hedged] | go [ahead | on] [and] | also @probing | hurry [up] and | simply | quick | do',
  afterthought: '<question-tag> | <if-you-like>',
  'question-tag': `, (ok | okay | yeah | alright) $ @tagged | (ok | okay | k) $
    | (will | would | could | can) <you> @polite | shall we @hedged | wouldya | willya`,
  'if-you-like': `if <you> (can | could | would [be so (kind | good)] | will | please | (don't | dont
      | do not | wouldn't | would not) mind)
    | if possible | if (<it-is> | that <is>) (possible | no trouble | not too much trouble)`,

  target: '<thing> [<more-things>] | <everything>',
  'more-things': '(, <thing>)* (, | and [also] | plus | as well as) <thing>',
  thing: `[that | this | those | these | them | your] [<epithet>] <named> | both <named>
    | (all | both | every) [of] <named> @each | water @water`,
  // These adjectives can be ignored, because they do not tell devices apart as "old" or "big" would.
  epithet: `damn{,ed} | darn{,ed} | dang | bloody | blasted | blooming | wretched | stupid | silly
    | freaking | frigging | fricking | goddamn | fucking | noisy | loud | annoying | awful | horrible
    | infernal | flipping | ruddy | effing | confounded | pesky | dumb | poor | good old`,
  named: "[<place> ['s]] <output> [<here>]",
  everything: `(everything | it all | whole lot | all [of (them | it) | output~ | device~ | relay~
      | things]) [<here>] @everything`,

  ordering: `(turning | switching | putting | flipping | flicking | powering
      | popping) ([back] <way> <target> | <target> [back] <way>)
    | (starting [up] | running | activating | (enabling | resuming) @resumes | firing up) <target> [up]
    | getting <target> (going | running)
    | (stopping | killing | cutting | pausing | disabling | deactivating | shutting (off
      | down)) <target> @off
    | shutting <target> (off | down) @off | (opening [up] | (closing | shutting) @off) <target> @opens
    | <tending>`,
  terse: `(!<determiner> | @if-polite) (<target> [<becomes>] [back] <way> [<here>] [[<becomes>] (<for>
      | <length>)]
      | <named> (<for> | <length> @hedged) | <named> [on] (to | at @hedged) <level> | [just] [a quick] <length> (of
      | on) <named> @if-polite
      | <target> [<becomes>] ((start | activate | <restart> | run @hedged | go) | (stop | deactivate | disable | shutdown @hedged
      | halt) @off) [<for> | <length>] | <target> [<becomes>] ((turn | (switch | power) @hedged) <way> | shut (off
      | down) @off) [<for>] | <target> out @off @glows
      | <target> close @off @opens [<for>] | <target> (open | (closed | shut) @off) @opens (@if-polite
      | <for> | <length>) | <target> <becomes> (open | (close | shut) @off) @opens [<for> | <length>]
      | <way> with <target>
      | <target> <way> [<for>] (k | ok) $ | (enough [of | with] | no more) <target> @off @if-polite
      | <some> <named> @glows @if-polite | <terse-order>) [<anyway>] [again @if-polite] [(will | would | could | can) <you> @polite]`,

  turn: `turn | switch | put | flip | flick | power | pop | kick | toggle | get | set | stick | bring
    | whack | hit | crank | bang | throw | click | slap | chuck | bung | snap`,
  // Not every verb may have "off" next to it: to kick off or set off is to start, and to put off is to postpone.
  'turn-way': `(turn | switch | flip | flick | power | toggle | click | snap) [back] <way>
    | !get <turn> [back] on`,
  way: 'on | off @off',
  'position-wanted': '<way> | (open{,ed} | (close{,d} | shut) @off) @opens',
  wanted: `[to be | be] ([turned | switched | put | powered] [back] <way> | running | going | started
      | (stopped | shut (off | down)) @off | (open{,ed} | (closed | shut) @off) @opens)
    | to (run | start | stop @off | (come | go | turn | switch) <way> | (open | close @off) @opens)`,
  start: `start [up] | run | start running | activate | kick off | engage | energi{s,z}e | launch
    | <restart> | kickstart | kick start | initiate | operate | begin | commence`,
  restart: '(resume | enable | reactivate | re (activate | enable) | reenable) @resumes',
  stop: `stop [running] | kill | cut [out] | halt | deactivate | de activate | disable | disengage
    | deenergi{s,z}e | de energi{s,z}e | shutdown | shutoff | turnoff | switchoff | poweroff | pause
    | suspend | cease | terminate | emergency stop`,
  'open-or-close': '([crack] open [up] | reopen | re open | (close [off | up] | shut | reclose) @off) @opens',
  'it-order': `<turn> <it> [back] <way> | (turn | switch) <way> <it> | <start> <it> [back] [up]
    | (fire | crank | spin) <it> up | get <it> (going | running) | <open-or-close> <it> [up]
    | (<stop> <it> | (shut | cut | power) <it> (off | down)) @off`,
  topic: `<target> [<is> <so> (on | off | running | going | open | closed | shut | loud | noisy | bright
      | annoying) | <is> ((making | being) [a | an | too much] [<epithet> | terrible | weird
      | funny] (racket | noise | din) | driving me (mad | crazy | nuts | insane | up wall) | doing head in
      | getting on nerves | (annoying | bothering | bugging | blinding) me | giving me a headache | rattling
      | buzzing | humming | wasting (power | electricity | energy | water)) @if-off]
    | <target> (has | have | 's) been (on | running | open | going) (long enough | too long | for (ages
      | hours) | all (day | night))
    | <target> (<is> | (has | have | 's) been | was | got) left (on | running | open) @if-off
    | (i | we) (don't | dont | do not) (want | need) <target> (on | running | open | going) [anymore
      | any more | any longer] @if-off
    | <i-am> (done | finished) with <target> | (about | as for) <target>
    | [i think] (i | we | you | someone | somebody) ([have] left <target> (on | running | open)
      | forgot [about] <target> | forgot to (<turn> (on | off) <target> | <turn> <target> (on | off)
      | (close | shut | stop | open) <target>) @if-off)
    | [i | we] (don't | dont | do not | no longer) need <target> [anymore | any more] @if-off
    | (enough [of | with] | no more | [i've | i have] had enough of) <target> @if-off
    | (you know | see) <target> , | <target> [<is>] [still] on (again | for (nothing | no reason)) @if-off
    | give <target> a (rest | break) @if-off | <wish> <target> @if-on`,
  it: 'it | them | em | that | (that | damn) thing',
  fully: 'fully | completely | all way | right | tight{,ly} | wide',
  dim: `set | dim | put | turn [up | down] | switch | bring | run | brighten | lower | raise | change
    | adjust`,
  brightness: 'brightness | speed | level | power',

  tend: `(water | irrigate | sprinkle) [<for>] <crop> @watering | water <for> @watering | irrigate @watering
    | (start | begin | commence | <restart> | continue @resumes) <tending> | (start | begin) to water [<crop>] @watering
    | give <crop> <a-drink> @watering | give [some] water to <crop> @watering
    | (ventilate [<place>] | air [out] <place> [out]) @airing
    | (do | run) [a <length> | some] watering @watering
    | get (watering (going | started) | <crop> watered) @watering
    | give <crop> (<length> of water{,ing} | a <length> (drink | water{,ing} | soak)) @watering
    | pump [some] water @watering @wished`,
  'a-drink': `[some | a (bit | drop | splash) of | a little] water
    | a [good | quick | little | nice] (drink | water | watering | soak{,ing} | sprinkle)`,
  thirst: '<seems> <so> <feeling> | (need{,s} | could (use | do with)) (<a-drink> | watering)',
  tending: '(watering | irrigating) [<crop>] @watering | pumping [water] @watering | ventilating @airing',
  crop: `[all] [those | these] [poor | little | thirsty] (<plot> [bed~ | plant~] | plant~ | seedling~ | flower~ | tomato~ | cucumber~
      | pepper~ | herb~ | lettuce~ | strawberry~ | sprout~ | [flower] bed~ | soil | crop~
      | veg{,gies,etables}) [<here>]
    | !<plot> <place>`,
}
