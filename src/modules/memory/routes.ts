import * as v from 'valibot'
import { type FactSharing, SHARED_FACTS_PATH, sharedFactsSchema } from './fact-sharing.ts'
import { type Fact, type Facts, MAX_FACT_LENGTH, MAX_SHARED_FACTS } from './facts.ts'
import { isoTime } from '../../base/protocol/validate.ts'
import { HerculesError } from '../../base/errors.ts'
import { factText } from './tools.ts'
import { pageOf, paging } from '../../server/paging.ts'
import { type Route, route } from '../../server/route.ts'

/** The limit allows six bytes for each character, which is what a JSON escape takes. */
const MAX_LIST_BYTES = MAX_SHARED_FACTS * (MAX_FACT_LENGTH * 6 + 3) + 100

const view = ({ id, text, at, state, source }: Fact): object => ({
  id,
  text,
  shared: state === 'shared',
  source,
  at: isoTime(at),
})

export function factRoutes(facts: Facts, sharing: FactSharing): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/facts',
      summary: 'Remembered facts: the newest, or those that match "query"',
      access: 'manage_facts',
      query: v.object({ query: v.optional(v.string(), ''), ...paging(10_000, 200) }),
      handle: async call => {
        const { items, next } = await pageOf(call, slice => facts.slice(call.query.query, slice))
        return { facts: items.map(view), next }
      },
    }),
    route({
      method: 'POST',
      path: '/api/facts',
      summary: 'Remember a fact; it is private until it is shared',
      access: 'manage_facts',
      body: v.strictObject({ text: factText }),
      handle: async ({ body, caller }) => ({ id: await facts.remember(body.text, caller.id) }),
    }),
    route({
      method: 'PUT',
      path: '/api/facts/:id',
      summary: 'Share a fact with trusted agents, or take it back',
      access: 'manage_facts',
      body: v.strictObject({ shared: v.boolean() }),
      handle: async ({ param, body }) => view(await facts.share(Number(param('id')), body.shared)),
    }),
    route({
      method: 'DELETE',
      path: '/api/facts/:id',
      summary: 'Forget a fact',
      access: 'manage_facts',
      handle: async ({ param }) => {
        await facts.remove(Number(param('id')))
        return { forgotten: Number(param('id')) }
      },
    }),
    route({
      method: 'PUT',
      path: SHARED_FACTS_PATH,
      summary: "Receive the whole list of a peer's shared facts",
      access: 'caller',
      extensible: true,
      maxBodyBytes: MAX_LIST_BYTES,
      body: sharedFactsSchema,
      handle: async ({ caller, card, body }) => {
        if (!card || caller.id !== `peer:${card.id}`)
          throw new HerculesError('FORBIDDEN', 'Only a trusted agent can share facts, over TLS.')
        await sharing.receive(card, body)
        return { held: body.facts.length }
      },
    }),
  ]
}
