/** Holes in the hub's copy of a log that the agent cannot know of, and so has recorded no gap for. */
import { type GapRow, hasUnknownStart } from '../../../control/history/gaps.ts'
import type { Provenance } from '../../../control/history/spans.ts'
import { inEnglish, packText, type Text } from '../../../base/messages.ts'
import { texts } from '../../../control/history/texts.ts'

/** A channel's share of one block, with its times corrected. */
export interface HubSpan extends Provenance {
  readonly id: number
  readonly firstSeq: number
  readonly firstAt: number
  readonly lastSeq: number
  readonly lastAt: number
}

/** With `endedByHub`, the agent had forgotten the gap, so `to_at` is only when the hub found that out. */
export type HubGap = GapRow & { readonly endedByHub?: true }

/** The gaps that the agent recorded, and the holes that they leave unexplained. */
export function allGaps(spans: readonly HubSpan[], sent: readonly HubGap[]): GapRow[] {
  // The hub may hold samples that the agent has lost. Then the hole is only the part that never arrived.
  const isKeptHere = (gap: GapRow): boolean =>
    hasUnknownStart(gap) && spans.some(({ firstAt }) => firstAt < (gap.to_at ?? Infinity))
  const recorded = sent
    .filter(gap => !isKeptHere(gap))
    .map(gap => {
      const resumed = gap.endedByHub && spans.find(({ firstAt }) => firstAt > gap.from_at)
      return resumed ? { ...gap, to_at: resumed.firstAt, to_era: resumed.era } : gap
    })
  return [...recorded, ...holesAmong(spans, recorded)]
}

function holesAmong(spans: readonly HubSpan[], recorded: readonly GapRow[]): GapRow[] {
  return spans.flatMap((after, index): GapRow | GapRow[] => {
    const before = spans[index - 1]
    if (!before) return []
    const lost = after.firstSeq - before.lastSeq - 1
    if (lost > 0) {
      if (recorded.some(gap => gap.to_at === after.firstAt && gap.lost === lost)) return []
      return { ...holeBetween(before, after, texts.neverReached({ count: lost })), lost }
    }
    if (lost === 0 && before.epoch === after.epoch) return []
    const hole = holeBetween(before, after, texts.beganAgain)
    return uncovered(before.lastAt + before.every, after.firstAt, recorded)
      .filter(([from, to]) => to - from >= before.every)
      .map(([from_at, to_at]) => ({ ...hole, from_at, to_at }))
  })
}

function holeBetween(before: HubSpan, after: HubSpan, detail: Text): GapRow {
  return {
    cause: 'storage-failed',
    detail: inEnglish(detail),
    detail_message: packText(detail),
    lost: null,
    from_at: before.lastAt,
    from_era: before.era,
    to_at: after.firstAt,
    to_era: after.era,
    least_ms: 0,
    corrected: 0,
  }
}

/** The stretches between two times that no recorded gap accounts for. Some may be empty. */
function uncovered(from: number, to: number, recorded: readonly GapRow[]): [from: number, to: number][] {
  const stretches: [number, number][] = []
  let reached = from
  for (const gap of recorded.toSorted((a, b) => a.from_at - b.from_at)) {
    stretches.push([reached, Math.min(gap.from_at, to)])
    reached = Math.max(reached, gap.to_at ?? Infinity)
  }
  return [...stretches, [reached, to]]
}
