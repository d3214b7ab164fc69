import type { Rules } from '../pattern.ts'

/** The openings of sentences about memory. The rest of such a sentence is free text. */
export const NOTES: Rules = {
  'note-opening': `[<request>] (@remember <remember> | @forget <forget> | @forget @if-closed <erase>)
    | @recall <recall> | @remember @if-closed`,
  'note-closing': `@remember , [<request>] (remember | note) (that | this | it)
    | @forget ((from | out of) [your] (memory | notes | records) | note | entry)
    | @remember , [<request>] (keep that in mind | (write | note | jot) (that | this | it) down
      | make a note [of (that | this | it)] | (don't | dont) forget [that] | remember)`,
  erase: `delete | remove | erase | wipe | clear | drop | scrap | get rid of | discard | purge | scratch
    | strike | trash | bin | ditch | throw (away | out) | cross out | take out`,
  remember: `((remember | memori{s,z}e | note [down] | (write | jot) down | (keep | bear) in mind | (make
      | take | save | add) [a] note) [<please>] [that | (this | following) (: | ,) | :])
    | (don't | dont | do not) forget (that | :) | for (record | future reference) [:]
    | (fyi | note to self) [:]
    | (save | store | add | put | commit | record | log | write) [this | that | fact] ((to
      | in) [your] (memory | notes) [: | that] | [down] :)
    | (save | store | record | log) (that | fact that) | (take | make) [a] note of [this :]
    | (make | take | leave) [a] [mental | quick | little] note [that | : | saying]
    | (put | get | take) (this | that) down [:] | (write | jot | note) (this | that) down [:]
    | (new | quick) note [:] | (memo | memory | fact) : | just so you know [:]
    | for your (information | records | notes) [:] | (keep | make) a (note | record) (that | of | :)
    | (save | store | keep | hold on to) this (fact | note | info{,rmation} | for later) [:]
    | <wish> <you> to know [that] | file (this | that) away [:]
    | (add | put) (to | in) [your] (memory | notes)`,
  forget: `forget [that | :]
    | forget [that] (note~ | fact | thing | bit | part | stuff | info{,rmation}) (about | that | on)
    | stop remembering [that] | forget [everything | all | what i (said | told you) | what you know] about
    | <erase> [your | that] [old | saved] (note~ | fact~ | memory | entry | record | info{,rmation} | thing
      | bit | stuff | (everything | anything | whatever) [you (know | have | remember) | i (said
      | told you)] | what i (said | told you) | what you (know | remember)) (about | on | regarding | that
      | saying | :)
    | <erase> from [your] (memory | notes) [that | :]
    | (no need to | (you | u) (don't | dont | do not | no longer) (need | have) to) remember [that | about]
    | unremember`,
  recall: `[<ask> [back | out]] (what (do | can) you (remember | recall | know) | what you (remember | know)
      | what have you (remembered | saved | noted) | what (did | have) i (tell | told
      | ask{,ed}) you [to remember] | did i (tell you | say | mention) (anything | something)
      | what was it i (said | told you) | what did i (say | note | write down) | what i (said | told you)
      | (<is> there | do you have | have you got) (anything | something | ([have you | you] got | you have
      | have you) (anything | something | any notes | a note) [saved | stored | noted [down] | written down
      | on file] | (anything | any notes) [saved | stored | noted | written down | in [your] (memory
      | notes)] | what <is> (saved | stored | noted | written down) | what (did | have) (you | we) (save{,d}
      | store{,d} | note{,d} [down] | (write | written) down | record{,ed} | memori{s,z}e{,d})
      | what did i (ask | want | tell) you to (note [down] | save | write down | keep in mind) | what (was
      | is | 's) [that] (note | thing | thing i (said | told you)) | what do [your] notes say
      | what have i (said | saved | noted) | (have | did) i (tell you | told you | mention{,ed})
      | a note) [saved | stored | noted | written down] [in [your] (memory | notes)]
      | <what-is> in [your] (memory | notes) | what (notes | facts) (do you have | have you [got] [saved]
      | <is> there) | what (do you have | have you got) [saved | stored | noted] | ([have you | you] got
      | you have | have you) (anything | something | any notes | a note) [saved | stored | noted [down]
      | written down | on file] | (anything | any notes) [saved | stored | noted | written down
      | in [your] (memory | notes)] | what <is> (saved | stored | noted | written down) | what (did
      | have) (you | we) (save{,d} | store{,d} | note{,d} [down] | (write | written) down | record{,ed}
      | memori{s,z}e{,d}) | what did i (ask | want | tell) you to (note [down] | save | write down
      | keep in mind) | what (was | is | 's) [that] (note | thing | thing i (said | told you))
      | what do [your] notes say | what have i (said | saved | noted) | (have | did) i (tell you | told you
      | mention{,ed}) | everything you (remember | know) | [all] [your] [saved | stored] (note{,s}
      | memories | facts) | (everything | all) (i've | i have | i) (told you | asked you to remember)
      | what (you've | you have) [got] (saved | stored | noted | remembered | memori{s,z}ed)) (about | on
      | regarding | concerning | re | for | $)
    | (do you (remember | recall) | [<request>] recall) [anything | what i (said | told you)] [about]
    | [<request>] remind me (about | of)
    | [<request>] remind me (what i (said | told you) about | what | where | which | who)
    | [<request>] (check | search | look (in | through) | go through | dig through) [your] (memory | notes
      | records) (for | about | on | : | $)
    | [<request>] (look up | find) (in [your] (memory | notes) | [your] note~ (about | on | for))
    | do <you> (still | happen to) (remember | recall)
    | (where | when | what | which) did i (say | tell you)
    | (did | have) i (tell you | told you | say | mention{,ed}) !!(where | when | what | which | who | how)
    | [<request>] remind me !!(when (i | we) (last | sowed | planted | repotted | changed | bought | fed)
      | how (much | many))`,

  /** Words that point at nothing in particular. "Forget it" deletes nothing. */
  vague: `it | that | this | these | those | them | everything | all | anything | about | me | i | you
    | what | said | asked | the | a | just | whole | last | thing~ | one | then | now | mentioned | ever
    | for | of | note~ | fact~ | your | my | <please> | <thanks>`,
  reminder: '[not] to | when | how | if | me | <turn> [<word> [<word>]] <way>',
  proviso: 'but | except | if | unless | later | tomorrow',
  'further-order': `(, | and | then) [then] [<request>] (<turn> [<word> [<word>]] <way>
      | (start | stop | open | close | run | water) the)`,
}
