import type { Rules } from '../pattern.ts'

/** The ways of asking. What can be asked about is in the toolsets. */
export const QUESTIONS: Rules = {
  question: '[<ask>] <asked> [<aside>] | <fetch> <fetched>',
  // These phrases may frame only a question, where a negation or a "before" can do no harm.
  framing: `@asking (<hands-off> [but | <i-am> (just | only) (asking | checking | curious)] | <errand> [,]
      | <i-am> (not sure | (worried | concerned) [about <stuff>] | away | at work | not <here>) [and | so]
      | [i] (can't | cant | cannot | don't | dont) (remember | recall | tell | see from here) | i forg{e,o}t
      | (when you get | if you have) a (sec{,ond} | moment | minute) | i (can | think i [can]) hear (something
      | it | a noise) | [i] (just | only) (asking | to (be sure | check
      | confirm))) [<lead>] [just | only]`,
  'hands-off': `((don't | dont | do not | no need to) (change | touch | switch | do | turn) (anything | it
      | a thing) [on | off] | without (changing | touching | switching) (anything | it) | leave (it
      | everything) (alone | as [it] is) | no (changes | action) [needed]
      | (don't | dont | do not | no need to) <word> [<word> [<word> [<word>]]] !!(, [just | only] <ask>))`,
  errand: `before (bed | watering | leaving | (i | we) (<tend-to> [<stuff>] | go [out | to bed | home] | leave
      | head (out | off | home | over) | lock up | turn in | forget | start | decide | sleep
      | <word> [<word> [<word> [<word>]]] ,))`,
  wondering: `[<hands-off> | <errand> | by (any chance | way) | (do | would) <you> [happen to] know | i wonder
      | (i | we) (can't | cant) remember | i forg{e,o}t | just (checking | curious | wondering | asking)
      | out of (interest | curiosity) | for <crop> | behind (me | us) | to water with | <gauge> wise
      | , <request> (check | look | see | tell me | confirm)] [lol | lmao | haha | tho{,ugh} | huh | innit
      | btw | anyway]`,
  ask: `[<request>] [just] (tell [me | us] | show [me | us] | give (me | us) | get me | let me (know | see)
      | check [on] | read [out | me | back] | report | measure | display | look [at] | see | find out | list
      | fetch | confirm | take | send [me] | grab | pull up | double check | have a look [at]
      | take a look [at] | remind me)
    | do you (know | have) | any idea | [i] (just | only) (want{,ed} | need) to (know | check)
    | <wish> [to (know | see | check)]
    | (i wonder | [<i-am> | i was] (wondering | curious)) | (can | could | may) i see | gimme
    | lemme (know | see)
    | [<request>] (say | share | provide | print | query | poll | verify | update me on | fill me in on
      | inform me [of | about] | go [and] (check | see | look) | advise | tell me about | read off | bring up)
    | do <you> happen to know | (can | could | may) (i | we) (know | ask | check) | dump`,
  fetch: '[<request>] get | (can | could | may) (i | we) (get | have)',
  'what-is': "what <is> | whats | what was @past | wat{,s} [is] | which is | what're",
  'how-is': 'how <is> | hows',
  whether: 'if | whether [or not]',
  aside: `[today @today | again | exactly | then | roughly] [(will | would | could | can) <you> | <if-you-like>
      | do <you> know]`,
  'is-it': "(isn't | isnt | aren't | is | are) (it | they) | , (right | yes | yeah | correct) @if-asked",
  'did-someone':
    '(did | have | has) (i | you | we | (someone | somebody | anyone | anybody) @past) [remember to]',
}
