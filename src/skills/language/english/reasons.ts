import type { Rules } from '../pattern.ts'

/**
 * Why the owner asks: "it's hot, turn on the fan". The words are a closed list, because a clause of unknown
 * words could as well be a condition or a retraction. None of them denies, reports, points ahead in time or
 * names a place.
 */
export const REASONS: Rules = {
  therefore: 'so',
  because: 'because | cause | cos | coz | cuz | since',

  /** Set phrases, clear even with no comma. */
  reason: `<it-is> <so> <feeling> [and <so> <feeling>] [<here> | outside | out] [today | again | already]
    | (too | so | bit | a bit | getting | kinda) <so> <feeling> [<here>]
    | <feeling> in here
    | (freezing | boiling | sweltering | enough [water | watering | light | heat | air]) ,
    | <i-am> <so> (<feeling> | <away>)
    | <stuff> <seems> <so> <feeling>
    | [i | we] (can't | cant | cannot | can (barely | hardly)) (see | hear | breathe | sleep | think
      | work) [a thing | anything | myself think | you] [<here> | with it on]
    | (that ('s | is) | thats | that'll be) (enough | plenty) [water | watering | light | heat | air]
    | that'll do | all done
    | [<it-is>] (bedtime | time for bed)`,

  /** A subject, and something about it, in any everyday words. It needs a comma or a "because". */
  remark: `(<it-is> | it | <i-am> | i | we | i've | we've | they | they're | there <is> | theres
      | that <is> | <stuff>) <glue>* <news> (<glue> | <news>)*
    | [i | we] (don't | dont | do not | no longer) need (it | them) [anymore | any more] @if-off
    | (<it-is> | <stuff> <is>) [only | already | like | about] <word> degrees [<here> | outside]`,
  news: `<feeling> | <away> | need{,s} | could (use | do with) | want{,s} (water | light | air) | had enough
    | enough | plenty | full | empty | filled | filling | topped up | overflow{ing,ed} | flood{ing,ed}
    | leak{,s,ing,ed} | drip{s,ping} | spilling | spraying | gushing | burst | all over | everywhere
    | puddle~ | connected | attached | hooked up | plugged in | ready | set up | high | low | rising
    | dropp{ing,ed} | falling | fell | risen | climbing | frost{,y} | raining | snowing | pouring
    | (sun | 's | is) (up | out | down | setting | shining) | gone down | daytime | daylight
    | fogg{ed,ing,y} | steam{ed,ing,y} | sauna | oven | furnace | freezer | icebox | swamp | desert
    | condensation | mould | mold | smell{,s,y,ing} | stinks | smoking | noise | racket | rattling | buzzing
    | humming | blinding | annoying | driving me (mad | crazy | nuts) | headache | draft | draught
    | sweating | shivering | melting | dying | suffering | sad | limp | wilted | shrivelled | cooking
    | frozen | numb | wast{e,ing} | expensive
    | (on | running) (all day | for (ages | hours) | long enough | too long) | (warmed | heated) up
    | cooled (down | off) | on (a call | phone) | (trying | want) to (sleep | read | work | talk | think)
    | (fill | clean | fix | change | check | refill) <stuff> | working | reading | sleeping | asleep`,
  glue: `<is> | am | have | has | been | got | getting | gone | look{,s,ing} | seem{,s} | feel{,s} | making
    | giving | starting | to | a | an | some | more | of | and | with | like | up | all | me | us | it
    | them | <stuff> | <here> | outside | out | too | so | very | really | pretty | quite | rather | way
    | far | much | bit | little | lot | nearly | almost | just | already | still | again | today
    | absolutely | completely | totally | bone | pitch | awful{,ly} | terribl{e,y} | nice | fresh | weird
    | funny`,
  stuff: `plant~ | soil | ground | earth | compost | seedling~ | tomato~ | cucumber~ | pepper~ | lettuce
    | basil | herb~ | flower~ | leaves | bed~ | pot~ | air | room | place | everything | water | watering
    | drink | light | heat | warmth | breeze | sun | floor | tank | barrel | bucket | butt | can | hose
    | pipe~ | filter | glass | hands | fingers | eyes | electricity | power | energy | temperature
    | humidity | baby | kids | <place>`,

  seems: '<is> | look{,s} | seem{,s} | feel{,s}',
  so: `[getting | gotten | got | looking | already | still] [way | far | much | a bit | a little | bit
      | kind of | kinda] [too | so | very | really | pretty | quite | rather | super | awfully | bone
      | pitch | soaking | plenty | nice and]`,
  feeling: `(hot | warm | cold | chilly | nippy | cool | freezing | boiling | roasting | sweltering
      | baking | scorching | toasty | stuffy | stale | humid | muggy | sticky | damp | dry | dried out
      | drying out | parched | thirsty | wilting | drooping | droopy | wet | soaked | soggy | drenched
      | drowning | waterlogged | watered | dark | black | dim | gloomy | bright | light | sunny | loud
      | noisy | late | windy | drafty | draughty) [enough]`,
  away: `done [here | watering | for (day | today)] | finished [here | watering] | leaving | back | home
    | here | arrived | locking up | (going | heading | off) (out | home | in | to (bed | sleep | work))`,
}
