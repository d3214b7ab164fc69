import type { Fact } from '../memory/facts.ts'
import type { Skill } from './skill.ts'

const listed = (facts: readonly Fact[]): string[] =>
  facts.map(fact => `• ${fact.text}${fact.source ? ` [${fact.source}]` : ''}`)

export const remember: Skill<'remember'> = async ({ fact }, { toolbox, context, voice }) => {
  const { remembered } = await toolbox.use(toolbox.tools.remember, { fact }, context)
  return { lines: [voice.phrases.remembered(remembered)] }
}

export const recall: Skill<'recall'> = async ({ query }, { toolbox, context, voice }) => {
  const { facts } = await toolbox.use(toolbox.tools.recall, { query }, context)
  const lines = facts.length > 0 ? listed(facts) : [voice.phrases.nothingRemembered]
  return { lines, data: { facts: facts.map(fact => fact.text) } }
}

export const forget: Skill<'forget'> = async ({ query }, { toolbox, context, voice: { phrases } }) => {
  const { forgotten, candidates } = await toolbox.use(toolbox.tools.forget, { query }, context)
  if (forgotten) return { lines: [phrases.forgotten(forgotten.text)] }
  if (candidates.length === 0) return { lines: [phrases.nothingRemembered] }
  return { status: 'ambiguous', lines: [phrases.whichFact, ...listed(candidates)] }
}
