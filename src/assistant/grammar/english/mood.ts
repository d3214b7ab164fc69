import type { Rules } from '../pattern.ts'

/** Rules that tell an order from other talk when the order's object is unknown. */
export const MOOD: Rules = {
  'any-object': `[<particle>] (<it> | this | things | <named> | !<named> !<it> !<particle> (<any-word>
      | !!<determiner> <any-word> <any-word>)) [<particle> | <comparative>] [again | <here>] | <particle>`,
  comparative: `warmer | cooler | colder | brighter | darker | drier | wetter | quieter | higher | lower
    | (less | more) <any-word>`,
  extent: `[for] a (bit | little | while | moment | little (bit | while) | few <unit>) | briefly | slightly | gently
    | (to | at) (<level> | <number> [degrees]) | by <number> [% | percent | degrees] | <a-drink> | <fully>`,
  particle: '[back] (on | off | up | down | out)',
  'any-verb': `@direct [<statement>] ([<request>] [<urge>] !<determiner> <imperative> | <would-you-mind> <gerund>
      | <may-i-have> <any-word> [<any-word>] <wanted>)`,
  'before-trigger': '@direct <lead>* [<request> | <would-you-mind> | <may-i-have>]',
  statement: 'the <word> [<word>] <seems> <so> <feeling> , [<therefore>]',
  // These words are verbs or begin a clause or a phrase, so they cannot be part of an object.
  'clause-word': `i | i'm | i've | i'd | we | we're | we'll | you | you're | you'll | you'd | he | she | they
    | they'll | it'll | it'd | <is> | am | has | have | had | does | seems | looks | keeps | takes | sounds
    | works | broke | needs | gets | goes | makes | costs | so | because | as | than | like
    | in | at | by | with | under | over | near | behind | during | from | of`,
  imperative: `turn | switch | flip | flick | put | set | shut | open | close | <start> | <stop> | restart
    | reboot | reset | toggle
    | (fire | crank | spin | warm | heat | dry | light) [<word> [<word>]] (up | out)
    | power (on | off | up | down | cycle | it)
    | (water | heat | warm | cool | air | light | pump | mist | dry) (the | it | them | my | this | things
      | down | some)
    | irrigate | ventilate | humidify | dim | brighten | raise | lower | increase | decrease | reduce
    | boost | fill | drain | make <whom> <any-word> [for <any-word>]
    | give <whom> (a{,n} | some) [little | bit of | good | quick] <any-word> | make (it | the) | give (it | them | the)
    | get (it | the) [<word>] <wanted>
    | bring | do (it | that | the same)`,
  whom: '<it> | !!<determiner> <any-word> [<any-word>]',
  gerund: `turning | switching | putting | starting | stopping | running | opening | closing | shutting
    | watering | cooling | warming`,

  courtesy: `<reason> | <request> | <if-you-like> | <question-tag> | <would-you-mind> | <wish>
    | good (morning | afternoon | evening | night)`,
  negation: `no | not | never | nope | nah | neither | nor | nothing | none | without | except | cannot
    | {do,does,did,is,are,was,were,wo,ca,could,would,should,must,need,have,has}n{'t,t} | cancel | scratch
    | nevermind | nvm | wait | hold | kidding | joking | joke | jk | lol | oops | forget | ignore
    | disregard | undo | wrong | mistake | instead | rather | or | but | myself | second thought~ | stop $
    | , actually`,
  supposition: `if | unless | when{,ever} | once | while | until | till | provided | providing | assuming
    | suppos{e,ing} | in case | as (soon | long) as | depending | would | could | may
    | example | simulate | otherwise | only | as (it | the | i | we | you) | the (moment | minute | second)`,
  musing: `should | might | maybe | perhaps | possibly | probably | imagine | pretend | hypothetical{,ly}
    | theor{y,etically} | wish | whether`,
  hearsay: `say{,s,ing} | said | tell{,s,ing} | told | ask{s,ed,ing} | wr{ote,ites,itten} | reads | typed
    | shout{s,ed} | yell{s,ed} | suggest{s,ed} | according | quote | mean{,s,t} | phrase | command
    | sentence | words | translate | was | were | did`,
  later: `later | soon | tomorrow | tonight | overnight | after{,wards} | before | then | eventually
    | sometime{,s} | someday | next | every | each | daily | hourly | nightly | weekly | always
    | all the time | schedule{,d} | timer | remind{,er} | remember | will | i'll | morning~ | afternoon~
    | evening~ | (at | for) night | noon | midday | midnight | dawn | dusk | sun{rise,set,down} | bedtime
    | weekend~ | {mon,tues,wednes,thurs,fri,satur,sun}day{,s} | o'clock | pm | <number> am | from now | ago
    | yesterday | lunch{,time} | dinner | (in | within) [<roughly>] (<count> | few)
    | (at | by | around | from) (<clock-hour> | half past | quarter)`,
  'clock-hour': '<number> ($ | , | and | to | am | sharp | today | for | in | on | <number>)',
  inquiry: `why | how | what{,s} | which | who | where
    | (is | are | does | do | can | shall) (it | that | you | i | we) <word>`,
}
