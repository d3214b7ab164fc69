import type { Rules } from '../pattern.ts'

/**
 * Why the owner asks: "it's hot, turn on the fan". The words are a closed list, because a clause of unknown
 * words could as well be a condition or a retraction. None of them denies, reports, points ahead in time or
 * names a place.
 */
export const REASONS: Rules = {
  therefore: 'so | therefore',
  because: 'because | cause | cos | coz | cuz | since | bc | bcs | becuase',

  /** These reasons are set phrases, which are clear even without a comma. */
  reason: `<it-is> <so> <feeling> [and <so> <feeling>] [<here> | outside | out] [today | again | already]
    | (too | so | bit | a bit | getting | kinda | very | really | pretty | awfully
      | feeling) <so> <feeling> [<here>] [today | again]
    | <feeling> in here
    | (freezing | boiling | sweltering | enough [water | watering | light | heat | air]) ,
    | <i-am> [feeling] <so> (<feeling> | <away>) | <stuff> <seems> <so> <feeling>
    | [i | we] (can't | cant | cannot | can (barely | hardly)) (see | hear | breathe | sleep | think
      | work) [a [damn | bloody] thing | anything | myself think | you | tv | radio | what i'm doing
      | where i'm going | hand{,s} in front of face | properly | much | <stuff>] [<here> | with it on]
    | [i (think | reckon)] (that ('s | is) | thats | that'll be) [quite | more than] (enough
      | plenty) [of] [water | watering
      | light | heat | air]
    | (i | we) (can't | cant | cannot) find (<stuff> | anything | a thing)
    | [a] frost (<is> | 's been) (forecast
      | expected | due) | (i | we) (don't | dont | do not) want (it | them | <stuff>) (to <come-to-harm>
      | freezing | wilting | dying | drowning | cooking | drying out)
    | that'll do | all done (@if-off | @if-on @offhand) | [<it-is>] (bedtime | time for bed)
    | (pitch (black | dark) | like (a | an) <hot-or-cold-place>) [<here>]
    | (what | such) a (racket | noise | (hot | cold) day)
    | (can't | cant | cannot) (stand | take | bear) [this] (noise | heat | cold | racket)
    | enough (already | now) | done (with | for) (watering | day | today | night) ,
    | (no | not enough) (air | light) [<here>] , | (too much | enough) (noise | water | heat | light | wind)
    | is (enough | too much) (water | heat | light) | is (too | very | so) <feeling> [<here>]
    | (water | mud) everywhere | no longer needed @if-off | not needed anymore @if-off`,

  /** A remark is a subject and some news of it, in everyday words. It needs a comma or a "because". */
  remark: `[i (think | reckon | see | can (see | hear)) | (looks | sounds) like
      | seems] (<subject-said> <glue>* <news> (<glue> | <news>)*)
    | [i | we] (don't | dont | do not | no longer) need (it | them | that) [on] [anymore | any more] @if-off
    | (no one | nobody | noone) <is> (<here> | home | using it) [anymore] @if-off
    | <it-is> (not | no longer) needed [anymore] @if-off
    | (<it-is> | <stuff> <is>) [only | already | like | about | over | nearly
      | almost] [minus] <number> [degrees | ° [c | f]] <here>
    | (<it-is> | <stuff> <is>) [only | already | like | about | over | nearly
      | almost] [minus] <number> (degrees | ° [c | f]) [outside]
    | hose <is> on`,
  'subject-said': `<it-is> | it | <i-am> | i | we | i've | ive | we've | i'd | they | they're | they've
    | there <is> | theres | that <is> | thats | [this | that | those | these | poor] <stuff>`,
  // With no comma, a remark needs a verb, and before a command it must have ended: not "it's too cold to".
  'run-on-before': '!!<clause> <subject-said> <glue>* <news> [<news> | <here> | again | already | today]',
  'run-on-after': '!!<clause> <remark>',
  clause: `<it-is> | <i-am> | i | we | i've | we've | they | they're | there <is> | theres
    | <stuff> (<seems> | has | have | need{,s} | keep{,s} | just | got)`,
  // Only these few remarks may stand next to a command that has no verb.
  plea: `(<i-am> | <it-is>) <so> (<feeling> | <away> | melting | dying | sweating | shivering) [<here>]
    | [i] (can't | cant | cannot) (see | hear | breathe | sleep) [anything | a thing]`,
  // A noun may follow only a word that ends the order, or "lamp on the floor is broken" would switch.
  'late-plea': '<plea> | <tail> <run-on-after> | !<stuff> <run-on-after> @if-off',
  // A goal restates the command's aim beside it: "get some air moving, turn on the fan".
  goal: `[let 's | lets | (can | could) (we @hedged | <you> @polite) | <wish> <you> to] ((get
      | let) [some] [fresh] (water @wets | (air | breeze) @airs | (heat | warmth) @heats
      | light @shines) (going | moving | flowing | running | in | through | flow | run) | ((warm
      | heat) @heats | (cool | air | freshen) @airs | (light | brighten) @shines) (it | things
      | [this] place | me | us | <place>) (up | down | off | out) [a (bit | little)]
      | make it (warmer @heats | cooler @airs | brighter @shines)) [<here>] @if-on
    | (let 's | lets) (have <some> [fresh] (air @airs | (heat | warmth) @heats | light @shines)
      | get some water (on | to) <crop> @wets) [<here>] @if-on
    | ((no more | enough) ((water | watering) @wets | noise | heat @heats | light @shines) | (save [some]
      | stop wasting) (power | electricity | energy | water @wets) | ((stop | kill | cut) that (racket
      | noise) | (turn | switch | shut) that (racket | noise) off)) @if-off`,
  purpose: `so [that] (i | we | they | <stuff>) (can (see | read | sleep | work | hear | breathe | think
      | talk | rest | <tend-to> <stuff>) [something | better | properly | what i'm doing | where i'm going
      | <here>] | (don't | dont | doesn't | won't) <come-to-harm>)
    | to (<tend-to> <stuff> | (warm | cool | air | dry | heat) (it | things | <stuff>) [up | down | out
      | off] | (warm up | cool down | air out | dry out) [<stuff>] | save (<stuff> | money)
      | get (some [fresh] air [in] | air moving) | take chill off) [a (bit | little)]
    | before (it | <stuff> | i | we | they) (flood{,s} | overflow{,s} | drown{,s} | freeze{,s} | melt{,s}
      | wilt{,s} | die{,s} | cook{,s} | boil{,s} | roast | suffocate | overheat{,s} | burn{,s} out
      | dr{y,ies} out | run{,s} dry | go (mad | crazy | deaf)) [<stuff>]
    | or (it'll | it will | <stuff> will | they'll | i'll | we'll) (flood | overflow | drown | freeze | melt
      | wilt | die | cook | overheat)
    | for (some | a bit of) [fresh] (air | warmth | peace | quiet | light)
    | while ((i | we) (work | read | sleep | eat | talk | think | have (lunch | tea | a (look | nap)) | (take
      | make) (a | this) call | <tend-to> [this | that | a | some] (<stuff> | it | them) [out | up])
      | <i-am> (<busy> | <here> | on (phone | a call))) @if-timed
    | so [that] (it | they | <stuff>) (can | could) (dry | cool | warm | air | rest | drain | recover | grow
      | fill | soak) [up | down | out | off | in] [a bit]
    | (and | to) let (it | them | things | <stuff>) (dry | cool | warm | air | rest | drain | soak) [up | down
      | out | off | in] [a bit] | to keep (frost | cold | chill | damp) (off | out | away) [<stuff>]
    | to (clear | shift | get rid of) (<stuff> | damp | condensation)`,
  'come-to-harm': `freeze | wilt | dry out | overheat | drown | overflow | die | cook | flood | rot | suffer
    | get <so> <feeling>`,
  busy: `working | reading | sleeping | eating | talking | (filling | cleaning | fixing | changing | checking
      | repotting | potting | pruning | picking | planting | moving | swapping | replacing | mending
      | repairing
      | weeding | sowing | rinsing | spraying) [up] [<stuff>]`,
  'tend-to': `fill [up] | refill | top up | clean | fix | change | check | water | rinse | wash | flush
    | drain | repot | prune | pick | move | swap | replace | inspect | empty | unclog | attach | connect
    | sow | plant | weed | find | mend | repair | patch | sort | tidy | spray | feed | harvest | adjust
    | tighten
    | reconnect | disconnect | unkink | clear | wipe | look at | see to | deal with | pot up | get`,
  news: `<feeling> | <away>
    | (need{,s} | want{,s} | could (use | do with)) [some | more | a | a (bit | little) [of]] [fresh] (it
      | water{,ing} | light | air | heat | warmth | drink | breeze | quiet | sleep | peace | rest | break
      | darkness)
    | had enough | enough | plenty | full | empty | filled | filling | topped up | overflow{ing,ed}
    | flood{ing,ed} | leak{,s,ing,ed} | drip{s,ping} | spilling | spraying | gushing | burst | all over
    | everywhere | puddle~ | connected | attached | hooked up | plugged in | ready | set up | high | low
    | rising | dropp{ing,ed} | falling | fell | risen | climbing | frost{,y} | raining | snowing | pouring
    | (sun | 's | is) (up | out | down | setting | shining) | gone down | daytime | daylight
    | (fogg{ed,ing,y} | steam{ed,ing,y} | misted) [up] | (come | came | popped | fallen) (off | loose | out)
    | like (dust | concrete | a (brick | rock)) | frozen (stiff | solid) | (a | an) <hot-or-cold-place>
    | condensation | mould | mold
    | smell{,s,y,ing} | stinks | smoking | noise | racket | rattling | buzzing | humming | blinding
    | annoying | driving me (mad | crazy | nuts) | headache | draft | draught | sweating | shivering
    | melting | dying | suffering | sad | limp | wilted | shrivelled | cooking | frozen | numb | wast{e,ing}
    | expensive | (on | running) (all day | for (ages | hours) | long enough | too long)
    | (warmed | heated) up | cooled (down | off) | (on | in) (a (call | meeting) | phone)
    | (trying | want{,s} | need{,s} | like | have | got | going | about) to (sleep | read | work | talk
      | think | see | rest | concentrate | nap | leave | go | (make | take) a call | <tend-to> <stuff>)
    | <busy> | asleep | overheating | overheated | gasping | suffocating | struggling
    | withering | withered | yellow{,ing} | crispy | limp | floppy | dusty | cracked | saturated | sodden
    | swimming | flooded | sopping | dripping | steaming | misted | misty | frosted | icy | ice | arctic
    | tropical | unbearable | glar{e,ing} | hurt{,s,ing} | ache{,s} | deafening | squeal{s,ing}
    | squeak{s,ing} | whin{e,es,ing} | grinding | clicking | shaking | vibrating | flicker{s,ing} | sparking
    | burning | smoke | roaring | rattles | hums | buzzes | blowing | splashing
    | running (dry | over | low | out)
    | (bothering | bugging | killing | distracting | keeping) (me | us) [awake | up]
    | (on | getting on) nerves | fixed | repaired | sorted | refilled | replaced | cleaned | mended | dusk
    | sunset | night time | nighttime | cloudy | overcast | stopped raining
    | (had | got) (a drink | water | their fill) | done | finished | broken | split | clogged | blocked
    | loose | bill~ | a fortune | recording | napping | studying | resting | tired | ringing | frost coming
    | (airing | ventilating | painting | spraying | sweeping | watering | leaving) <stuff> | flying [around]
    | going (yellow | brown) | (done | gone | off) for (day | night) | (had | have had) enough
    | (woke | woken) up | awake | up early | catching a (cold | chill) | (a | an) mess | (a | an) flood
    | sweating (buckets | like a pig) | in place | (<is> | all) set | good to go
    | (chilled | soaked | frozen) to bone | (blow{s,ing} | knock{s,ing}) [<stuff>] (around | over | about)
    | (shining | glaring) in eyes | (dead | dying) of (thirst | cold | heat) | too much | close in here
    | (go | come) (home | out | away | back | to (bed | sleep | work)) | (leave | finish{,ed}) work | sleep
    | chattering | scorched | frazzled | flagging | keeling over | curling | leggy | brimming | to brim
    | sorry
    | flapping | gale | din | stink | reeks | pouring (out | over) | freezing (off | to death) | see breath
    | feel <so> <feeling>`,
  glue: `<is> | am | have | has | been | got | getting | gone | look{,s,ing} | seem{,s} | feel{,s} | making
    | giving | starting | to | a | an | some | more | of | and | with | like | up | all | me | us | it
    | them | <stuff> | <here> | outside | out | too | so | very | really | pretty | quite | rather | way
    | far | much | bit | little | lot | nearly | almost | just | already | still | again | today
    | absolutely | completely | totally | bone | pitch | awful{,ly} | terribl{e,y} | dreadful{,ly}
    | frightful{,ly} | shocking | nasty | wicked | massive | right
    | positively | nicely | a treat | badly | simply | downright | constant | this | that | these | those
    | poor | nice | fresh | weird
    | funny | having | turning | becoming | become | keeps | costs | costing | started | literally
    | honestly | seriously | extremely | incredibly | super | dead | kinda | kind of | sort of | slightly
    | practically | basically | fully | properly | finally | half | damn | bloody | flipping | freaking
    | horribl{e,y} | strange | loud | huge | big | good | real | proper | than | enough
    | as (a bone | hell | dust | ice) | to death | (on | over | onto | in | from) <stuff> | feeling
    | ever so | bit of | far too | around | so much | sure | definitely | clearly | a tad | had | as well
    | crazy | mad | insanely | ridiculously | stupid | well | plain | broad`,
  stuff: `plant~ | soil | ground | earth | compost | seedling~ | tomato~ | cucumber~ | pepper~ | lettuce
    | basil | herb~ | flower~ | leaves | bed~ | pot~ | air | room | place | everything | water | watering
    | drink | light | heat | warmth | breeze | sun | floor | tank | barrel | bucket | butt | can | hose
    | pipe~ | filter | glass | hands | fingers | eyes | electricity | power | energy | temperature
    | humidity | baby | kids | <place> | strawberry~ | sprout~ | cutting~ | orchid~ | veg{,gies} | crop~
    | roots | tray~ | window~ | wall~ | path | feet | toes | head | ears | noise | racket | draft | draught
    | glare | smell | level | pressure | reservoir | tub | trough | watering can | line | nozzle | leak
    | frost | rain | weather | daylight | phone | bill | cat | dog | child{,ren} | everyone | everybody
    | chill{i,ies,is} | bean~ | pea~ | geranium~ | fern~ | melon~ | vine~ | bench | sprinkler~ | drip line
    | nose | teeth | glasses | socks | boots | fuse | cable | keys | secateurs | tools | gloves | torch
    | [seed] packets | labels | mess | puddle~
    | things | job | paper~ | dust | seed~ | lawn | grass | yard | shoes | neck | wind | sky`,
  'hot-or-cold-place': `sauna | oven | furnace | freezer | fridge | icebox | swamp | desert | jungle | cave
    | steam room | lake`,

  seems: '<is> | look{,s} | seem{,s} | feel{,s}',
  so: `[getting | gotten | got | gone | looking | already | still] [way | far | much | a bit
      | a little [bit] | bit | a tad | a touch | kind of | kinda | sort of] [too | ever so | so | very
      | really | pretty | quite | rather | super | awfully | bone | pitch | soaking | plenty | nice and
      | absolutely | extremely | terribly | totally | completely | bloody | damn | freaking | literally
      | fairly | all | boiling | freezing]`,
  feeling: `((hot | warm | boiling | roasting | sweltering | baking | scorching | toasty | sweaty | stifling) @warm
      | (cold | chilly | nippy | freezing | perishing | baltic | bitter | frosty | icy | frozen | parky) @cold
      | (dry | dried out | drying out | parched | thirsty | wilting | drooping | droopy) @dry
      | (wet | soaked | soggy | drenched | drowning | waterlogged | watered) @wet
      | (dark | black | dim | gloomy | murky | dingy) @dark | (bright | light | sunny | blinding) @bright
      | cool | stuffy | stale | humid | muggy | sticky | damp | loud | noisy | late | brisk | fresh
      | suffocating | unbearable | airless | steamy | clammy | moist | windy | drafty | draughty) [enough]`,
  away: `done [here | watering | for (day | today)] | finished [here | watering] | leaving | back | home
    | here | arrived | locking up | (going | heading | off) (out | home | in | to (bed | sleep | work))
    | (heading | going | nipping | popping) (off | inside | indoors | upstairs | away) | out of here
    | outta here | turning in | calling it a (day | night) | closing up | packing up | in bed
    | pulling (in | up) | (coming | walking) (in | over | down | up | home | back)
    | on way [home | over | back | in | out | down | up] | driving (home | back | over)
    | arriving | (nearly | almost) (there | home) | at (door | gate) | knocking off | wrapping up`,
}
