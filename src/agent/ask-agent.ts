import * as v from 'valibot'
import type { Peer } from '../mesh/peers/peer-table.ts'
import { MAX_HOPS, MAX_MESSAGE_LENGTH } from '../protocol/limits.ts'
import { languageOf } from '../runtime/language.ts'
import { defineTool, type Tool, type ToolContext } from '../tools/tool.ts'
import { fitOf } from './matcher.ts'
import { pathOf } from './messenger.ts'
import type { Neighbours } from './neighbours.ts'

const MAX_DESCRIPTION_LENGTH = 300

/** The planner's way to other agents, so that one question can combine several devices. */
export function askAgent(neighbours: Neighbours, context: ToolContext): Tool[] {
  const via = pathOf(context)
  const peers = via.length < MAX_HOPS ? neighbours.askable(via).filter(peer => peer.online) : []
  if (peers.length === 0) return []
  const tool = defineTool({
    name: 'ask_agent',
    description:
      'Sends one short, plain sentence to another agent, such as "what is the temperature?", and returns its answer.',
    triggers: [],
    sendsAway: true,
    input: v.strictObject({
      agent: v.pipe(
        v.picklist(peers.map(peer => peer.id)),
        v.description(`One of: ${peers.map(describe).join('; ')}`),
      ),
      message: v.pipe(v.string(), v.minLength(1), v.maxLength(MAX_MESSAGE_LENGTH)),
    }),
    async run({ agent, message }, asking) {
      const peer = peers.find(({ id }) => id === agent)
      const wanted = { text: message, intent: 'ask', mayUseModel: false }
      const { acts, topic } = peer?.manifest ? fitOf(peer.manifest, wanted) : { acts: true, topic: 'ask' }
      if (acts && peer?.cloned) return { status: 'refused', text: 'Two machines have its identity.' }
      try {
        const { status, result } = await neighbours.messenger.send(agent, { ...wanted, acts, topic }, asking)
        if (result.actions || status === 'needs_approval') {
          const actions = (result.actions ?? []).map(action => ({ agent, ...action }))
          asking.effects.elsewhere.push({
            status,
            text: `${neighbours.nameOf(agent)}: ${result.text}`,
            actions,
          })
        }
        return { status, text: result.text }
      } catch (error) {
        const { answer, final } = neighbours.failure(agent, acts, error, languageOf(asking.reason))
        const [status, text] = [answer.status ?? 'error', answer.lines.join(' ')]
        if (final) asking.effects.elsewhere.push({ status, text, actions: [] })
        return { status, text }
      }
    },
  })
  return [tool]
}

function describe({ id, manifest }: Peer): string {
  const { sensors = [], outputs = [] } = manifest?.vocabulary ?? {}
  const devices = [...sensors.flatMap(sensor => sensor.channels), ...outputs].map(
    device => device.names[0] ?? device.id,
  )
  return `${id} (${manifest?.displayName}: ${devices.join(', ')})`.slice(0, MAX_DESCRIPTION_LENGTH)
}
