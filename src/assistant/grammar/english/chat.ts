import type { Rules } from '../pattern.ts'

/** What people say around a request. None of it changes what they ask for. */
export const CHAT: Rules = {
  please: `please | pls | plz | plse | kindly | pretty please | plis | pleez | pleaze | plx | plez | pl
    | plss | plzz`,
  thanks: `[and | k | ok] (thanks | thank (you | u) | thankyou | thx | thnx | thanx | tnx | thks | ty | tysm
      | tia) [a (lot | bunch | million) | [ever] so much | very much | in advance | again]
    | many thanks | cheers | ta [very much | muchly] | much (appreciated | obliged)
    | (appreciate | i'd appreciate | i appreciate) (it | that) | that ('s | is) all | kthx | kthxbye`,
  determiner: 'the | my | our | da',
  filler: `<determiner> | <please> @please | [right] now | for (me | us | now) | right away | straight away
    | at once | immediately | asap | quickly | real quick | um
    | umm | uh | uhh | er | erm | you know | right this (second | minute) | this instant | for good
    | real fast | rn | straightaway | promptly | urgently | pronto
    | (as soon | as quick{,ly} | as fast) as (possible | you can) | without delay
    | for (moment | time being) | uhm | uhhh | ummm | , like , | , <friend> , | rq | right quick | af
    | (ah | eh | hm{,m} | , yeah ,) @aside | (eh | hm{,m}) $ @offhand | manually @probing
    | (currently | at (the moment | present) | atm | just now | (right | at) this (moment | time | very moment)
      | at (minute | min) | as we speak | presently) @offhand`,

  friend: `hercules | buddy | bud | mate | pal | dude | man | friend | dear | bro | bot | assistant | agent
    | love | darling | hon | boss | chief | sir | robot | old (chap | boy) | herc | dearie | sweetie
    | sweetheart | honey | babe | luv | pet | lad | chap | fella | champ | captain | bruh | brother | guys
    | kiddo | sunshine | old (bean | man) | (good | young) (man | sir)
    | dear (friend | boy | assistant | sir)`,
  lead: `<greeting> | <small-talk> @aside | (so | and | also | seriously | honestly | basically) @probing
    | (sure | yeah right | oh (yes | yeah | right | great | good) | (brilliant | perfect | lovely | good job
      | that 's great | say) , | (request | command | task | action | instruction) :) @offhand
    | ((quick | one more | just a) question [:] | (question | query) : | question ,
      | just (wondering | curious | checking) | out of (curiosity | interest)) @curious`,
  greeting: `(hey | hi | hello | hiya) [there] | yo | oi | um | uh | excuse me
    | come on | <friend> | good (morning | afternoon | evening | night) | goodnight
    | sorry [to bother you] [but] | (quick | one more | just a) (thing | favo{,u}r) [:]
    | (right | morning | hurry [up] | computer | pi | urgent | emergency | <place>) ,
    | (hey | hi | hello | ok | okay) <place> | ugh | brr{,r,rr} | evening , | first [of all] ,
    | (howdy | greetings | night) , | right{o,y} | (right | morning) !<output> | alrighty | okey | okie [dokie]
    | (ok | okay | alright | right | now) then | heya | hey{y,yy} | hallo | ahoy | g'day | gday | sup
    | for (god | goodness | heaven | pete) ['s] sake | ffs | c'mon | cmon | pardon [me] | apologies
    | sorry to (trouble | disturb) you [but] | one (last | other) thing | real quick | listen | quick
    | while you're at it | urgent : | (good day | afternoon | attention) , | <place> :
    | <if-you-like> , | night night | nighty night | stop , @if-off | <no-delay> , [just]
    | <request> !!<request> | do needful [and] | it 's (only | just) me | it 's me | me again
    | sorry [to be a (pain | bother | nuisance) | for (bothering | disturbing) you] [but]
    | (hate | sorry) to (ask | be a pain) but`,
  'small-talk': `ok | okay | k | kk | alright | all right | <thanks> | oh | ah | hmm | yes | yeah | yep | actually | anyway | btw | by way | look
    | (well | great | good | cool | fine | nice | awesome | excellent) , | well (so | then | ok | okay)
    | phew | wow | omg | damn | ooh | oof | oops | whoops | argh | gah | jeez | geez | gosh | goodness [me]
    | blimey | crikey | yikes | whoa | dang | oh (no | dear | god | man)`,
  // Negations such as "don't wait" hurry an order. With a pause inside ("don't, wait") they retract it.
  'no-delay': `(don't | dont | do not) !, (wait | delay | hesitate | dawdle | argue | hang (about | around))
    | no !, (need to (wait | ask) | time to (lose | waste | explain) | delay | excuses) | stop (dawdling
      | messing (about | around))`,
  tail: `<thanks> | <friend> | good night | goodnight | bye | , hurry [up] | quick | fast | if you please
    | there ('s | is) a (good (chap | lad | boy | fellow | girl | bot) | dear | love)
    | you're (a star | best | a lifesaver) | good (bot | boy | lad) | that would be (great | lovely | nice)
    | that'd be (great | lovely | nice) | night night | nighty night | , night | goodbye | see (you | ya)
    | have a (nice | good) day | come on | hurry [up] | chop chop | [<it-is>] urgent
    | for (god | goodness | heaven | pete) ['s] sake | ffs | dammit | damn it | ugh | brr{,r,rr} | yo
    | , sorry | , go | (period | full stop | exclamation (mark | point)) $
    | and (that ('s | is) | thats) (it | all) | , (over | end of message) $ | x{,x,xx} $
    | (you're | you are) (a (gem | legend | dear | treasure) | an angel) | love (you | ya)
    | [kind | best] regards
    | (and | ,) be quick [about it] | (and | ,) make it (quick | snappy)`,
  and: 'and',
  'rather-than': '(, [and | but] | and) not !, | rather than',

  is: "is | 's | are | r",
  'it-is': `it ('s | is | feels | seems | looks | has) | its | it got
    | it (has | 's) (got{,ten} | become | turned)`,
  'i-am': "i'm | im | i am | we're | we are",
  here: `[in | over | down | up | out | back | around] (here | there) | inside | indoors
    | (in | inside | at | on) <place>`,
}
