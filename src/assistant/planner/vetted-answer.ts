/** Replaces what a model's final answer says about writes and outputs with the request's own records. */
import type { Vocabulary } from '../../base/protocol/manifest.ts'
import { outputView } from '../../control/entities/switch/switch.ts'
import { readsTold } from '../skills/calls-told.ts'
import type { SkillContext } from '../skills/skill.ts'
import { replies } from '../wording/texts.ts'
import { asksAdvice, ClaimFilter, ordersRecord } from './claims.ts'

/** Matches an order to change something, even one that names no output. */
const SWITCHING =
  /\b(turn|switch|shut|start|stop|kill|cut|run|open|close|cool|warm|heat|dim|water|again|do it)\b|ключ|руб[иа]|запус|остан|кро[йе]|пол[еи][йт]|охлад|остуд|грей|провет|снова|опять/i

export interface Exchange {
  readonly asked: string
  readonly said: string
  /** Other agents' outputs, since the model may make false claims about those too. */
  readonly elsewhere: Vocabulary['outputs']
  /** The model tried a write that was refused or failed. */
  readonly writeFailed: boolean
}

export async function vettedAnswer(exchange: Exchange, skill: SkillContext): Promise<string[]> {
  const { asked, said, writeFailed } = exchange
  const { profile, toolbox, context, voice } = skill
  const { actions, approvals, elsewhere, shown, calls } = context.effects
  // A proposed rule is described from the rule and its backtest, so the model's account is dropped.
  if (approvals.some(({ kind }) => kind === 'rule')) return []
  const filter = new ClaimFilter(profile, exchange.elsewhere)
  const acted = actions.length + elsewhere.length + shown.length > 0
  const accountedFor = acted || approvals.length > 0 || calls.some(({ summary }) => summary !== undefined)
  // "Tell me a joke" is an order too, but its answer claims nothing.
  const commanded =
    !context.doubtful &&
    !asksAdvice(asked) &&
    (filter.outputsNamedIn(asked).length > 0 || SWITCHING.test(asked))
  const unrecorded = !accountedFor && ordersRecord(asked)
  const strict = commanded || acted || unrecorded || writeFailed || approvals.length > 0
  const { text, removed } = filter.vet(said, strict, asked)

  const named = new Set([asked, said].flatMap(words => filter.outputsNamedIn(words)))
  const ofRecords = unrecorded || writeFailed || removed.has('record')
  const silent = !accountedFor && (commanded || (removed.has('output') && !ofRecords))
  const told = new Set(actions.filter(action => action.outcome === 'done').map(action => action.output))
  // If no output is named, "it" could be any of them.
  const meant = profile.outputs.filter(({ id }) => (named.size > 0 ? named.has(id) && !told.has(id) : silent))
  const mayRead = toolbox.allows(toolbox.tools.readOutput, context)
  const states = mayRead ? meant.map(({ id }) => voice.state(id, outputView(skill, id))) : []
  const unswitched = silent || (!acted && approvals.length === 0 && (commanded || named.size > 0))
  return [
    text,
    ...(removed.has('record') ? await readsTold('recited', skill) : []),
    ...states,
    ...(unswitched ? [voice.say(replies.nothingSwitched)] : []),
    ...(ofRecords && !accountedFor && !writeFailed ? [voice.say(replies.nothingChanged)] : []),
  ].filter(line => line !== '')
}
