import type { Rules } from '../pattern.ts'

/** The openings of sentences about memory. The rest of such a sentence is free text. */
export const NOTES: Rules = {
  'note-opening': `[<request>] (@remember <remember> | @forget <forget> | @forget @if-closed <erase>)
    | @recall <recall> | @remember @if-closed`,
  'note-closing': `@remember , [<request>] (remember | note) (that | this | it)
    | @forget from [your] (memory | notes)`,
  erase: 'delete | remove | erase | wipe | clear | drop | scrap | get rid of',
  remember: `((remember | memori{s,z}e | note [down] | (write | jot) down | (keep | bear) in mind
      | (make | take | save | add) [a] note) [<please>] [that | (this | following) (: | ,) | :])
    | (don't | dont | do not) forget (that | :)
    | for (record | future reference) [:]
    | (fyi | note to self) [:]
    | (save | store | add | put | commit | record | log | write) [this | that | fact]
      ((to | in) [your] (memory | notes) [: | that] | [down] :)
    | (save | store | record | log) (that | fact that)
    | (take | make) [a] note of [this :]`,
  forget: `forget [that | :]
    | forget (note | fact | thing | bit | part) (about | that)
    | stop remembering [that]
    | forget [everything | all | what i (said | told you) | what you know] about
    | <erase> [your | that] (note~ | fact~ | memory | entry | what i (said | told you)
      | what you (know | remember)) (about | on | that | saying | :)
    | <erase> from [your] (memory | notes) [that | :]`,
  recall: `[<ask>] (what (do | can) you (remember | recall | know) | what you (remember | know)
      | what have you (remembered | saved | noted) | what (did | have) i (tell | told
      | ask{,ed}) you [to remember] | did i (tell you | say | mention) (anything | something)
      | what was it i (said | told you) | what did i (say | note | write down) | what i (said | told you)
      | (<is> there | do you have | have you got) (anything | something | any notes | a note) [saved
      | stored | noted | written down] [in [your] (memory | notes)] | <what-is> in [your] (memory | notes)
      | what (notes | facts) do you have | what (do you have | have you got) [saved | stored | noted]
      | any notes | everything you (remember | know) | [all] [your | saved] (notes | memories | facts))
      (about | on | regarding | $)
    | (do you (remember | recall) | [<request>] recall) [anything | what i (said | told you)] [about]
    | [<request>] remind me (about | of)
    | [<request>] remind me (what i (said | told you) about | what | where | which | who)`,

  /** Words that point at nothing in particular. "Forget it" deletes nothing. */
  vague: `it | that | this | these | those | them | everything | all | anything | about | me | i | you
    | what | said | asked | the | a | just | whole | last | thing~ | one | then | now | mentioned | ever
    | for | of | note~ | fact~ | your | my | <please> | <thanks>`,
  reminder: '[not] to | when | how | if | me | <turn> [<word> [<word>]] <way>',
  proviso: 'but | except | if | unless | later | tomorrow',
  'further-order': `(, | and | then) [then] [<request>] (<turn> [<word> [<word>]] <way>
      | (start | stop | open | close | run | water) the)`,
}
