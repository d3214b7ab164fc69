import * as v from 'valibot'
import type { Peer } from '../peers/peer-table.ts'
import type { Status } from '../../../base/protocol/envelope.ts'
import { MAX_HOPS, MAX_MESSAGE_LENGTH } from '../../../base/protocol/limits.ts'
import { languageOf } from '../../../base/language.ts'
import { defineTool, type Effects, type Tool, type ToolContext } from '../../../assistant/tools/tool.ts'
import { fitOf } from './matcher.ts'
import { inEnglish } from '../../../base/messages.ts'
import { texts } from '../texts.ts'
import { pathOf } from './peer-client.ts'
import { mayChangeAnything, type Forwarder } from './forwarder.ts'

const MAX_DESCRIPTION_LENGTH = 300

interface Told {
  readonly status: Status
  readonly text: string
}

/** For each request under way, the peers that were sent a command whose outcome nobody knows. */
const inDoubt = new WeakMap<Effects, readonly Peer[]>()

/** The tool with which the planner asks other agents, so that one question can combine several devices. */
export function askAgent(forwarder: Forwarder, context: ToolContext): Tool[] {
  const via = pathOf(context)
  const peers = via.length < MAX_HOPS ? forwarder.askable(via).filter(peer => peer.online) : []
  if (peers.length === 0) return []
  const tool = defineTool({
    name: 'ask_agent',
    description:
      'Sends one short, plain sentence to another agent, such as "what is the temperature?", and returns its answer.',
    triggers: [],
    sendsAway: true,
    // The other agent's guard and `byModel` decide, so there is no `write` here.
    hints: { readOnly: false },
    input: v.strictObject({
      agent: v.pipe(
        v.picklist(peers.map(peer => peer.id)),
        v.description(`One of: ${peers.map(describe).join('; ')}`),
      ),
      message: v.pipe(v.string(), v.minLength(1), v.maxLength(MAX_MESSAGE_LENGTH)),
    }),
    async run({ agent, message }, asking) {
      const peer = peers.find(({ id }) => id === agent)
      return peer && ask(forwarder, peer, message, asking)
    },
  })
  return [tool]
}

/** What the peer did or may have done is recorded as effects, so the answer does not rely on the model. */
async function ask(forwarder: Forwarder, peer: Peer, text: string, context: ToolContext): Promise<Told> {
  const { id, manifest } = peer
  const { effects, reason } = context
  const wanted = { text, intent: 'ask', mayUseModel: false }
  const { topic, ...fit } = manifest ? fitOf(manifest, wanted) : { acts: true, topic: 'ask' }
  const acts = fit.acts && mayChangeAnything(context)
  const name = forwarder.nameOf(id)
  if (acts && peer.cloned) return { status: 'refused', text: inEnglish(texts.cloned({ name })) }
  const unsure = inDoubt.get(effects) ?? []
  if (acts && unsure.some(other => other.id !== id && inOneGroup(other, peer)))
    return { status: 'refused', text: 'Another agent of its group may already have done this.' }
  const doubt = (): void => void inDoubt.set(effects, [...unsure, peer])
  try {
    const { status, result } = await forwarder.client.send(id, { ...wanted, acts, topic }, context)
    const unknown = acts && (status === 'timeout' || status === 'error')
    if (unknown) doubt()
    if (result.actions || status === 'needs_approval' || unknown) {
      const actions = (result.actions ?? []).map(action => ({ agent: id, ...action }))
      effects.elsewhere.push({ status, text: `${name}: ${result.text}`, actions })
    }
    return { status, text: result.text }
  } catch (error) {
    const { answer, final } = forwarder.failure(id, acts, error, languageOf(reason))
    const told = { status: answer.status ?? 'error', text: answer.lines.join(' ') }
    if (final) {
      doubt()
      effects.elsewhere.push({ ...told, actions: [] })
    }
    return told
  }
}

function inOneGroup({ manifest: a }: Peer, { manifest: b }: Peer): boolean {
  return a?.group !== undefined && a.group === b?.group
}

function describe({ id, manifest }: Peer): string {
  const { sensors = [], outputs = [] } = manifest?.vocabulary ?? {}
  const devices = [...sensors.flatMap(sensor => sensor.channels), ...outputs].map(
    device => device.names[0] ?? device.id,
  )
  return `${id} (${manifest?.displayName}: ${devices.join(', ')})`.slice(0, MAX_DESCRIPTION_LENGTH)
}
