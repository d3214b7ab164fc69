import type { Rules } from '../pattern.ts'

/** What people say around a request. None of it changes what they ask for. */
export const CHAT: Rules = {
  please: 'please | pls | plz | plse | kindly | pretty please',
  thanks: `(thanks | thank you | thankyou | thx | ty) [a lot | so much | very much | in advance]
    | many thanks | cheers | ta | much appreciated | appreciate it`,
  determiner: 'the | my | our',
  filler: `<determiner> | <please> @polite | [right] now | for (me | us | now) | right away | straight away
    | at once | immediately | asap | quickly | real quick | currently | at (the moment | present) | atm | um
    | umm | uh | uhh | er | erm | you know | right this (second | minute) | this instant | for good
    | real fast`,

  friend: `hercules | buddy | bud | mate | pal | dude | man | friend | dear | bro | bot | assistant | agent
    | love | darling | hon | boss | chief | sir | robot | old (chap | boy)`,
  lead: `(hey | hi | hello | hiya) [there] | yo | oi | ok | okay | alright | all right | so | and | also
    | oh | ah | um | uh | hmm | yes | yeah | yep | sure | actually | anyway | btw | by way | excuse me
    | come on | <friend> | <thanks> | good (morning | afternoon | evening | night) | goodnight
    | sorry [to bother you] [but] | (quick | one more | just a) (question | thing | favo{,u}r) [:]
    | just (wondering | curious | checking)
    | (right | well | morning | listen | look | quick | hurry [up] | great | good | cool | fine | computer
      | pi | urgent | emergency | <place>) ,
    | (hey | hi | hello | ok | okay) <place> | k | kk | ugh | brr{,r,rr} | phew | wow | omg | damn
    | evening , | first [of all] ,
    | (nice | perfect | lovely | good job | that 's great | howdy | greetings | night) ,`,
  tail: '<thanks> | <friend> | good night | goodnight | bye | , hurry [up] | quick | fast | if you please',

  is: "is | 's | are",
  'it-is': "it ('s | is | feels | seems | looks | has) | its | it got",
  'i-am': "i'm | im | i am | we're | we are",
  here: '[in | over | down | up | out] (here | there) | inside | indoors | (in | inside | at) <place>',
}
