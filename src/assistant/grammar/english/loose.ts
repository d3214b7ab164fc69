import type { Rules } from '../pattern.ts'

/**
 * Questions that fit no set form: one subject amid words that only ask how it is now. None of them speaks of the
 * past, the future, a cause, advice or another place, so there is no other question that they could make.
 */
export const LOOSE: Rules = {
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
