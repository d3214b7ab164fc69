/** How an answer turned out, and whether its skill is to blame. */
import type { ChannelView } from '../../base/protocol/devices.ts'
import type { Answered } from '../../assistant/agent.ts'

export type Source = 'skill' | 'model' | 'peer' | 'nobody'
export type Verdict = 'good' | 'bad'

/** The skill's own failures. */
const FAULTS = ['ambiguous', 'error'] as const
/** Outside causes, which can stop a skill that has nothing wrong with it. */
const EXCUSES = ['refused', 'held', 'sensor', 'model', 'peer', 'storage'] as const

export type Outcome = 'ok' | 'unhandled' | (typeof FAULTS)[number] | (typeof EXCUSES)[number]

export function sourceOf({ response: { agent, mode, skill } }: Answered): Source {
  if (agent !== undefined) return 'peer'
  if (mode === 'direct') return 'model'
  return skill === undefined ? 'nobody' : 'skill'
}

export function outcomeOf(answered: Answered): Outcome {
  const { context, response } = answered
  const { status, result } = response
  const { code } = Object(result.data ?? {}) as { code?: unknown }
  if (code === 'BUDGET_SPENT') return 'model'
  if (status === 'refused') return 'refused'
  if (status === 'needs_approval' || code === 'NEEDS_YES') return 'held'
  if (status === 'unhandled' || status === 'ambiguous') return status
  const blind = context.effects.calls.some(
    call => call.tool === 'read_channel' && (call.result as ChannelView).value === null,
  )
  if (blind) return 'sensor'
  if (status === 'ok' || status === 'accepted') return 'ok'
  if (code === 'STORAGE') return 'storage'
  const source = sourceOf(answered)
  if (source !== 'model') return source === 'skill' ? 'error' : 'peer'
  // A prompt is to blame if the model runs out of steps, but not if the model is down.
  return code === 'TOO_MANY_STEPS' ? 'error' : 'model'
}

export function isFault(outcome: string): boolean {
  return FAULTS.some(fault => fault === outcome)
}

export function isExcused(outcome: string): boolean {
  return EXCUSES.some(excuse => excuse === outcome)
}

/** Returns undefined if an outside cause stopped the run, whatever the owner's verdict was. */
export function succeeded(outcome: Outcome, verdict: Verdict | null): boolean | undefined {
  if (isExcused(outcome)) return undefined
  return verdict === null ? outcome === 'ok' : verdict === 'good'
}
