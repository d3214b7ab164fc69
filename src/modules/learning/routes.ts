import type { Learner } from './learner.ts'
import { type Route, route } from '../../server/route.ts'

export function learningRoutes(learner: () => Promise<Learner>): Route[] {
  return [
    route({
      method: 'GET',
      path: '/api/learning',
      summary: 'The wordings that the model has solved, and how near each is to becoming a skill',
      access: 'manage_skills',
      handle: async () => ({ wordings: await (await learner()).progress() }),
    }),
  ]
}
