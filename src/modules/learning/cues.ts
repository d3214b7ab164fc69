/** Signs that a sentence would not mean the same steps every time. A false alarm only leaves it to the model. */
import type { PastAnswer } from '../../assistant/conversations.ts'
import { anyOf } from '../../assistant/triggers/mood.ts'

const LEANS_ON_CONVERSATION =
  anyOf(`it, that, them, those, these, they, this (one|time), this$, one$, again, same,
  too$, also, as well, more, less, another, other, longer, shorter, back, instead, rest, repeat, redo, undo, twice,
  double, toggle, previous, last time, before, earlier, continue, go (on|ahead), carry on, (what|how) about,
  ^(yes|yeah|yep|sure|ok|okay|no|and|but|then|now|for|at|\\{time\\}|\\{level\\}),
  его, ее, их, он, она, оно, они, это, этот, эту, тот, снова, опять, еще, тоже, также, (так|то|столько) же, обратно,
  повтори\\S*, продолж\\S+, переключи\\S*, (по)?дольше, (по)?больше, (по)?меньше, друг(ой|ую), прошлый раз,
  ^(да|ага|ок|хорошо|нет|а|и|но|теперь|тогда|на)`)

const SETS_A_CONDITION =
  anyOf(`if, unless, when, whenever, until, till, while, once, provided, depending, in case,
  as (needed|necessary|required), otherwise, or, except, whichever, needs?,
  если, коли, когда, пока, иначе, или, кроме, при, по (необходимости|надобности), нужно, надо`)

/** Whether a wording, given as folded words and slots, means the same in any conversation. */
export function standsAlone(wording: string, earlier: readonly PastAnswer[]): boolean {
  const isReply = /\?\s*(\(\S+\))?$/m.test(earlier.at(-1)?.answer ?? '')
  const isInfluenced = earlier.some(turn => turn.outside || turn.private)
  return !isReply && !isInfluenced && !LEANS_ON_CONVERSATION.test(wording) && !SETS_A_CONDITION.test(wording)
}
