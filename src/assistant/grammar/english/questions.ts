import type { Rules } from '../pattern.ts'

/** Ways of asking, and questions about readings and states as they are now. */
export const QUESTIONS: Rules = {
  question: `[<ask>] (@read <reading> | @status <status> | @state <state> | @why <why> | @runtime <runtime>
      | @statistic <statistic> | @alerts <alerts>) [<aside>]
    | <fetch> (@read <gauges> [<showing>] | @status <status> | @statistic <statistic>
      | @state <target> (status | state)) | @help <help>
    | @acknowledge [<request>] <acknowledge>`,
  // Around a question only, where a negation or a "before" can do no harm.
  framing: `@asking (<hands-off> [but | <i-am> (just | only) (asking | checking | curious)] | <errand> [,]
      | <i-am> (not sure | (worried | concerned) [about <stuff>] | away | at work | not <here>) [and | so]
      | [i] (can't | cant | cannot | don't | dont) (remember | recall | tell | see from here) | i forg{e,o}t
      | (when you get | if you have) a (sec{,ond} | moment | minute) | i (can | think i [can]) hear (something
      | it | a noise) | [i] (just | only) (asking | to (be sure | check
      | confirm))) [<lead>] [just | only]`,
  'hands-off': `((don't | dont | do not | no need to) (change | touch | switch | do | turn) (anything | it
      | a thing) [on | off] | without (changing | touching | switching) (anything | it) | leave (it
      | everything) (alone | as [it] is) | no (changes | action) [needed]
      | (don't | dont | do not | no need to) <word> [<word> [<word> [<word>]]] !!(, [just | only] <ask>))`,
  errand: `before (bed | watering | leaving | (i | we) (<tend-to> [<stuff>] | go [out | to bed | home] | leave
      | head (out | off | home | over) | lock up | turn in | forget | start | decide | sleep
      | <word> [<word> [<word> [<word>]]] ,))`,
  wondering: `[<hands-off> | <errand> | by (any chance | way) | (do | would) <you> [happen to] know | i wonder
      | (i | we) (can't | cant) remember | i forg{e,o}t | just (checking | curious | wondering | asking)
      | out of (interest | curiosity) | for <crop> | behind (me | us) | to water with | <gauge> wise
      | , <request> (check | look | see | tell me | confirm)] [lol | lmao | haha | tho{,ugh} | huh | innit
      | btw | anyway]`,
  ask: `[<request>] [just] (tell [me | us] | show [me | us] | give (me | us) | get me | let me (know | see)
      | check [on] | read [out | me | back] | report | measure | display | look [at] | see | find out | list
      | fetch | confirm | take | send [me] | grab | pull up | double check | have a look [at]
      | take a look [at] | remind me)
    | do you (know | have) | any idea | [i] (just | only) (want{,ed} | need) to (know | check)
    | <wish> [to (know | see | check)]
    | (i wonder | [<i-am> | i was] (wondering | curious)) | (can | could | may) i see | gimme
    | lemme (know | see)
    | [<request>] (say | share | provide | print | query | poll | verify | update me on | fill me in on
      | inform me [of | about] | go [and] (check | see | look) | advise | tell me about | read off | bring up)
    | do <you> happen to know | (can | could | may) (i | we) (know | ask | check) | dump`,
  fetch: '[<request>] get | (can | could | may) (i | we) (get | have)',
  'what-is': "what <is> | whats | what was @past | wat{,s} [is] | which is | what're",
  'how-is': 'how <is> | hows',
  whether: 'if | whether [or not]',
  aside: `[today @today | again | exactly | then | roughly] [(will | would | could | can) <you> | <if-you-like>
      | do <you> know]`,
  'is-it': "(isn't | isnt | aren't | is | are) (it | they) | , (right | yes | yeah | correct) @if-asked",
  'did-someone':
    '(did | have | has) (i | you | we | (someone | somebody | anyone | anybody) @past) [remember to]',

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
}
