/** Whatever was acknowledged must be there at the end, once. */
import { type AgentRecord, forgotten, type Request, seconds, type SoakRecord, sum } from '../record.ts'

type Findings = { cases: number; excused?: number; broken: string[] }

function forEachAgent(noun: string, check: (agent: AgentRecord, id: string, record: SoakRecord) => Findings) {
  return (record: SoakRecord) => {
    const all = Object.entries(record.agents).map(([id, agent]) => ({ id, ...check(agent, id, record) }))
    const [cases, excused] = [sum(all.map(it => it.cases)), sum(all.map(it => it.excused ?? 0))]
    return {
      cases,
      summary: `${cases} ${noun}${excused > 0 ? `; ${excused} were forgotten by a restart on a full disk` : ''}`,
      broken: all.flatMap(({ id, broken }) => broken.map(line => `${id}: ${line}`)),
    }
  }
}

/** Gives how often each key is among `keys`. */
function tally(keys: unknown[]) {
  const counts = new Map()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return (key: unknown): number => counts.get(key) ?? 0
}

/** What was not acknowledged may be there or not, but never twice. */
const wrong = ({ acknowledged }: Request, times: number) => times > 1 || (acknowledged && times === 0)

/** Sorts what is wrong into what a restart on a full disk explains, and the rest. */
function findings<T>(
  all: T[],
  problem: (item: T) => string | false,
  excuse?: (item: T) => boolean,
): Findings {
  const faulty = all.filter(problem)
  const broken = faulty.filter(item => !excuse?.(item)).map(item => problem(item) as string)
  return { cases: all.length, excused: faulty.length - broken.length, broken }
}

const lastWords = (facts: AgentRecord['kept']['facts']) => tally(facts.map(it => it.text.split(' ').at(-1)))

/** A fact is refused when it cannot be saved, so a full disk excuses nothing. */
const facts = forEachAgent('facts', ({ told }, id, { agents }) => {
  const holders = Object.entries(agents).map(([holder, { kept }]) => ({
    holder,
    count: lastWords(kept.facts),
  }))
  return findings(told.facts, fact => {
    const bad = holders.find(it => (it.holder === id || fact.shared) && wrong(fact, it.count(fact.word)))
    return (
      !!bad &&
      `the fact "${fact.word}" of ${seconds(fact.to)} is on ${bad.holder} ${bad.count(fact.word)} times`
    )
  })
})

const commandsWhere = (noun: string, wanted: (tries?: number) => boolean) =>
  forEachAgent(noun, ({ told, kept }, id, { machines }) => {
    const done = tally(kept.actions.filter(it => it.outcome === 'done').map(it => it.traceId))
    return findings(
      told.commands.filter(({ tries }) => wanted(tries)),
      it =>
        wrong(it, done(it.traceId)) &&
        `the command ${it.traceId} of ${seconds(it.to)}, through ${it.via ?? 'nobody'}, is logged ${done(it.traceId)} times`,
      it => [id, it.via ?? id].some(machine => forgotten(machines[machine], it)),
    )
  })

/** The webhook may hear of an alert again, but only under the same message id. */
const alerts = forEachAgent('alerts and acknowledgements', ({ told, kept }, id, { machines }) => {
  const listed = tally(kept.alerts.map(alert => alert.id))
  const messages = (alertId: string) =>
    new Set(told.alerts.filter(it => it.alertId === alertId).map(it => it.id))
  const heard = findings(
    told.alerts,
    ({ alertId, at }) =>
      listed(alertId) !== 1 && `alert ${alertId} of ${seconds(at)} is listed ${listed(alertId)} times`,
    ({ at }) => forgotten(machines[id], { from: at, to: at }),
  )
  const sent = findings(kept.alerts, ({ id, key }) => {
    const { size } = messages(id)
    return size !== 1 && `the webhook had ${size} messages that raise ${key} (${id})`
  })
  const acknowledged = findings(
    told.acknowledgements,
    ({ alertId, to }) =>
      !kept.alerts.find(alert => alert.id === alertId)?.acknowledgedAt &&
      `the acknowledgement of ${alertId} at ${seconds(to)} is gone`,
    request => forgotten(machines[id], request),
  )
  return {
    cases: sent.cases + acknowledged.cases,
    excused: heard.excused + acknowledged.excused,
    broken: [heard, sent, acknowledged].flatMap(({ broken }) => broken),
  }
})

/** Names each record that the two lists do not hold equally often. */
function differences(ours: string[], theirs: string[]) {
  const [here, there] = [tally(ours), tally(theirs)]
  return [...new Set([...ours, ...theirs])]
    .filter(key => here(key) !== there(key))
    .map(key => `${here(key)} on the agent and ${there(key)} at the hub: ${key}`)
}

const keysOf = (list: object[], fields: string[]) => list.map(item => JSON.stringify(item, fields))

const hubCopy = forEachAgent('actions and alerts', ({ kept, atHub }) => {
  const [ours, theirs] = [kept, atHub].map(({ actions, alerts }) => [
    ...keysOf(actions, ['at', 'output', 'on', 'outcome', 'code', 'by', 'traceId']),
    ...keysOf(alerts, ['id', 'key', 'raisedAt', 'acknowledgedAt', 'resolvedAt']),
  ])
  return { cases: ours.length, broken: differences(ours, theirs) }
})

const samples = forEachAgent('samples', ({ told, kept, atHub }, id, { machines }) => {
  const last = kept.samples.at(-1)?.seq ?? 0
  const [earlier, ours, theirs] = [
    told.samples,
    kept.samples,
    atHub.samples.filter(it => it.seq <= last),
  ].map(list => keysOf(list, ['epoch', 'seq', 'at', 'value']))
  const held = tally(theirs)
  const missing = last - new Set(kept.samples.map(({ seq }) => seq)).size
  const counted = sum(kept.gaps.map(({ lost }) => lost ?? 0))
  const endings = machines[id].lives.filter(
    ({ to }) => to !== undefined && !forgotten(machines[id], { from: to, to }),
  )
  // For up to a minute after a full disk, a start cannot tell that nothing was lost, and names the storage.
  const shown = kept.gaps.filter(({ cause }) => ['agent-stopped', 'storage-failed'].includes(cause)).length
  const broken = [
    ...differences(ours, theirs),
    ...earlier.filter(key => held(key) === 0).map(key => `the hub no longer has ${key}`),
    kept.samples.length > last - missing && 'two samples have one number',
    missing > counted && `${missing} samples are missing, and gaps count ${counted}`,
    shown < endings.length && `it ended ${endings.length} times, and ${shown} gaps say so`,
  ]
  return { cases: ours.length, broken: broken.filter(line => line !== false) }
})

export const RECORD_CHECKS = {
  facts,
  retries: commandsWhere('commands, each sent until answered, and again later', tries => tries > 0),
  actions: commandsWhere('acknowledged switchings', tries => tries === undefined),
  alerts,
  'hub copy': hubCopy,
  samples,
}
