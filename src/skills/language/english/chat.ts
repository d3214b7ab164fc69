import type { Rules } from '../pattern.ts'

/** What people say around a request. None of it changes what they ask for. */
export const CHAT: Rules = {
  please: 'please | pls | plz | plse | kindly | pretty please',
  thanks: `(thanks | thank you | thankyou | thx | ty) [a lot | so much | very much | in advance]
    | many thanks | cheers | ta | much appreciated | appreciate it`,
  filler: `the | my | our | <please> @polite | [right] now | for (me | us | now) | right away | straight away
    | at once | immediately | asap | quickly | real quick | currently | at (the moment | present) | atm`,

  friend: 'hercules | buddy | bud | mate | pal | dude | man | friend | dear | bro | bot | assistant | agent',
  lead: `(hey | hi | hello | hiya) [there] | yo | oi | ok | okay | alright | all right | so | and | also | oh | ah
    | um | uh | hmm | yes | yeah | yep | sure | actually | anyway | btw | by way | excuse me | come on | <friend>
    | <thanks> | good (morning | afternoon | evening | night) | goodnight | sorry [to bother you] [but]
    | (quick | one more | just a) (question | thing | favo{,u}r) [:] | just (wondering | curious | checking)
    | (right | well | morning | listen | look | quick | hurry [up] | great | good | cool | fine | computer | pi
      | urgent | emergency | <place>) ,`,
  tail: '<thanks> | <friend> | good night | goodnight | bye | , (quick | fast | hurry [up])',

  is: "is | 's | are",
  'it-is': "it ('s | is | feels | seems | looks | has) | its | it (got | gets)",
  'i-am': "i'm | im | i am | we're | we are",
  here: '[in] here | in there | inside | indoors | (in | inside | at) <place>',

  // The reasons are a closed list, because an unknown clause could as well be a condition or a retraction.
  therefore: 'so',
  because: 'because | cause | cos | coz | since | as',
  reason: `<it-is> <so> <feeling> [and <so> <feeling>] [<here> | outside | out] [today | again | already]
    | (too | so | bit | a bit | getting | kinda) <so> <feeling> [<here>] | <feeling> in here
    | (freezing | boiling | sweltering) ,
    | <grown> <seems> <so> <feeling> [today | again | already | enough]
    | <grown> (need{,s} | could use) [some | a | more] (water | watering | drink | light | air | heat | warmth | it)
    | <grown> (have | has | 've) had enough [water]
    | (<channel> | temperature | humidity) <seems> <so> (high | low | rising | dropping | falling | fine)
    | <i-am> <so> (<feeling> | done | finished | leaving | back | home | here | (going | heading) (out | home | to (bed | sleep)))
    | (i | we) need [some | more] (light | air | fresh air | heat | water) | [i] (can't | cant | cannot) see [a thing | anything]
    | (that ('s | is) | thats) (enough | plenty) [water | watering | light | heat] | enough , | all done
    | (tank | barrel | bucket) <is> <so> (full | empty | overflowing) | there <is> a leak | [<it-is>] (bedtime | time for bed)
    | sun <is> (up | out | down | setting) | <it-is> (raining | daytime | daylight | leaking | overflowing | flooding)`,
  grown:
    'plant~ | soil | ground | earth | seedling~ | tomato~ | cucumber~ | flower~ | bed~ | air | room | they | <place>',
  seems: "<is> | look{,s} | seem{,s} | feel{,s} | they're",
  so: `[getting | gotten | got | looking | already | still] [way | far | much | a bit | a little | bit | kind of | kinda]
    [too | so | very | really | pretty | quite | rather | super | awfully | bone | pitch | soaking | plenty | nice and]`,
  feeling: `(hot | warm | cold | chilly | cool | freezing | boiling | roasting | sweltering | baking | stuffy | humid | muggy
    | damp | dry | dried out | drying out | parched | thirsty | wilting | drooping | droopy | wet | soaked | soggy | drowning
    | dark | black | dim | gloomy | bright | light | loud | noisy | late | drafty | draughty) [enough]`,
}
