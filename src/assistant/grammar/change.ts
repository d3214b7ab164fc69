/** What a sentence would change, and whether it is surely an order to do so. meaning.ts lists the tags. */
import { isOrder } from './force.ts'
import type { Change } from './intent.ts'
import { excludedIn, idsOf, isSpan, type Marks, outputsIn, tagAmong, TIME_UNITS, total } from './marks.ts'
import type { Names } from './phrases.ts'
import type { Sentence } from './tokens.ts'

const LEVEL_UNITS = { percent: 1 }
/** What the speaker says it is like, and the outputs that it would then be odd to turn on, and off. */
const ODD_WHEN = {
  warm: ['heats', 'airs'],
  cold: ['airs', 'heats'],
  wet: ['wets'],
  dry: [undefined, 'wets'],
  bright: ['shines'],
  dark: [undefined, 'shines'],
} as const

export function changeIn(marks: Marks, sentence: Sentence, names: Names): Change | undefined {
  const change = marks.includes('acknowledge') ? acknowledgementIn(marks, names) : commandIn(marks, names)
  if (!change) return undefined
  const doubts = goesAgainstReason(change, marks, names) ? ['offhand'] : []
  return isOrder([...marks, ...doubts], sentence) ? change : { ...change, unsure: true }
}

function acknowledgementIn(marks: Marks, { outputs }: Names): Change | undefined {
  if (marks.includes('if-direct') && !marks.includes('direct')) return undefined
  const alarms = marks.includes('sounds') ? outputs.ids.filter(id => outputs.can(id, 'sounds')) : []
  // To quieten an alarm is to snooze it. An acknowledgement would keep it silent for as long as its cause lasts.
  if (alarms.length > 0) return switchIn(alarms, [...marks, 'off'])
  return marks.includes('timed') ? undefined : { kind: 'acknowledge' }
}

function commandIn(marks: Marks, names: Names): Change | undefined {
  if (marks.includes('if-polite') && !tagAmong(marks, ['polite', 'please'])) return undefined
  if (marks.includes('if-direct') && !marks.includes('direct')) return undefined
  if (!isConsistent(marks, names)) return undefined
  const mentions = outputsIn(marks, names)
  if (mentions.some(({ ids }) => ids.length === 0)) return undefined
  // In "выключи вентилятор, свет мигает" the light belongs to the remark, not to the list.
  if (mentions.length > 1 && marks.includes('run-on')) return undefined

  const release = tagAmong(marks, ['resume', 'unlock'])
  const outputs = idsOf(mentions)
  const change = release ? releaseIn(release, outputs, marks, names) : switchIn(outputs, marks)
  const unclear = mentions.find(({ ids, meansAll }) => ids.length > 1 && !meansAll)
  if (!change || !unclear) return change
  return { kind: 'ambiguous', candidates: unclear.ids, ...('resumes' in change && { resumes: true }) }
}

function switchIn(outputs: readonly string[], marks: Marks): Change | undefined {
  const forMs = total(marks, TIME_UNITS)
  const percent = total(marks, LEVEL_UNITS)
  const on = !marks.includes('off') && percent !== 0
  if (outputs.length === 0 || (forMs !== undefined && !isSpan(forMs))) return undefined
  if (percent !== undefined && percent > 100) return undefined
  if (tagAmong(marks, on ? ['everything', 'if-off'] : ['if-on'])) return undefined
  if (marks.includes('if-timed') && forMs === undefined) return undefined
  if (marks.indexOf('timed') !== marks.lastIndexOf('timed')) return undefined
  return {
    kind: 'switch',
    outputs,
    on,
    ...(forMs !== undefined && { forMs: Math.round(forMs) }),
    ...(on && percent !== undefined && { level: percent / 100 }),
    ...(marks.includes('force') && { force: true }),
    ...(on && marks.includes('resumes') && { resumes: true }),
  }
}

function releaseIn(
  kind: 'resume' | 'unlock',
  outputs: readonly string[],
  marks: Marks,
  names: Names,
): Change | undefined {
  // These tags belong to switching, so the sentence asks for more than a release.
  if (tagAmong(marks, ['timed', 'off', 'restated', 'if-on', 'if-off', 'excluded'])) return undefined
  if (outputs.length > 0 && !marks.includes('everything')) return { kind, outputs }
  const { ids } = names.outputs
  if (kind === 'unlock' || ids.length === 0) return undefined
  return { kind, outputs: ids, among: outputs.length > 0 ? 'all' : 'unnamed' }
}

/** "It's boiling, turn on the heater" may be irony, and "heater on, it's warm" a report. */
function goesAgainstReason(change: Change, marks: Marks, { outputs }: Names): boolean {
  if (change.kind !== 'switch') return false
  return Object.entries(ODD_WHEN).some(([state, [toStart, toStop]]) => {
    const ability = change.on ? toStart : toStop
    return marks.includes(state) && ability && change.outputs.some(id => outputs.can(id, ability))
  })
}

/** "Stop the pump, shut it off" says one thing twice. "…, turn it on" and "…, not the pump" take it back. */
function isConsistent(marks: Marks, names: Names): boolean {
  const idsIn = (part: Marks): string[] => idsOf(outputsIn(part, names))
  const excluded = excludedIn(marks).flatMap(phrase => phrase.outputs?.all ?? [])
  if (idsIn(marks).some(id => excluded.includes(id))) return false
  const at = marks.indexOf('restated')
  if (at < 0) return true
  const [first, second] = [marks.slice(0, at), marks.slice(at)]
  return (
    first.includes('off') === second.includes('off') &&
    !marks.includes('percent') &&
    [idsIn(first).join(), ''].includes(idsIn(second).join())
  )
}
