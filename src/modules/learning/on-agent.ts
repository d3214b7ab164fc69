/** The learner's code is loaded only when the model first solves a request. */
import type { LearnedSkill, Learner } from './learner.ts'
import { LEARNED } from './schema.ts'
import { Solutions } from './solutions.ts'
import { Conversations } from '../../assistant/conversations.ts'
import { route } from '../../server/route.ts'
import type { AgentHost, Running } from '../../host/module.ts'
import { packagesOnAgent } from '../skill-packages/api.ts'

export async function open(host: AgentHost): Promise<Running> {
  // With no data folder there is nowhere to keep a skill.
  if (host.folder === undefined) return {}
  const { records, approvals, answered, control } = host
  const { packages } = await host.need(packagesOnAgent)
  let loaded: Promise<Learner> | undefined
  const learner = (): Promise<Learner> =>
    (loaded ??= import('./learner.ts').then(
      ({ Learner }) =>
        new Learner({ ...host, ...records, packages, conversations: new Conversations(records) }),
    ))

  const solutions = new Solutions(solution => void learner().then(it => it.learnFrom(solution)))
  const subscriptions = [
    answered.subscribe(event => solutions.answered(event)),
    control.guard.actions.subscribe(action => solutions.acted(action)),
  ]
  approvals.handle('skill', async (subject, decision) => {
    if ((subject as { type?: string } | null)?.type === LEARNED)
      await (await learner()).decide(subject as LearnedSkill, decision)
  })

  return {
    routes: [
      route({
        method: 'GET',
        path: '/api/learning',
        summary: 'The wordings that the model has solved, and how near each is to becoming a skill',
        access: 'manage_skills',
        handle: async () => ({ wordings: await (await learner()).progress() }),
      }),
    ],
    async stop() {
      for (const cancel of subscriptions) cancel()
      await (await loaded)?.settled()
    },
  }
}
