import type { Rules } from '../pattern.ts'

/** The openings of sentences about memory. The rest of such a sentence is free text. */
export const NOTES: Rules = {
  'note-opening': `[<request>] (@remember <remember> | @forget <forget>) | @recall <recall>`,
  remember: `((remember | memori{s,z}e | note [down] | (write | jot) down | (keep | bear) in mind | (make | take | save | add) [a] note)
      [<please>] [that | (this | following) (: | ,) | :])
    | (don't | dont | do not) forget (that | :) | (save | store) (this | that | fact) : | for record [:]`,
  forget: `forget [that | :] | forget [everything | all | what i (said | told you) | what you know] about
    | (delete | remove | erase) (note | fact | memory) (about | on | that | :)`,
  recall: `[<ask>] (what (do | can) you (remember | recall | know) | what you (remember | know) | what have you (remembered | saved | noted)
      | what (did | have) i (tell | told | ask{,ed}) you [to remember] | what did i say | everything you (remember | know)
      | [all] [your | saved] (notes | memories | facts)) (about | on | regarding | $)
    | (do you (remember | recall) | [<request>] recall) [anything] [about] | [<request>] remind me (about | of) | [<request>] remind me what`,

  /** Words that point at nothing in particular. "Forget it" deletes nothing. */
  vague: `it | that | this | these | those | them | everything | all | anything | about | me | i | you | what | said | asked | the | a
    | just | whole | last | thing~ | one | then | now | mentioned | ever | for | of | note~ | fact~ | your | my | <please> | <thanks>`,
  reminder: '[not] to | when | how | if | me',
  proviso: "not | don't | never | but | except | if | unless | when | later | tomorrow",
  'further-order':
    '(, | and | then) [then] [<request>] (<turn> [<word> [<word>]] <way> | (start | stop | open | close | run | water) the)',
}
