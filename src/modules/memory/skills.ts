import type { Answer, Skill, SkillContext } from '../../assistant/skills/skill.ts'
import type { Voice } from '../../assistant/wording/voice.ts'
import type { Fact } from './facts.ts'
import { texts } from './texts.ts'
import { type Forgotten, isQuoted, type Recalled } from './tools.ts'

const listed = (facts: readonly Fact[]): string[] =>
  facts.map(fact => `• ${fact.text}${fact.source ? ` [${fact.source}]` : ''}`)

export const keepFact: Skill<'remember'> = async ({ fact }, { toolbox, context, voice }) => {
  const { remembered } = await toolbox.use(toolbox.tools.remember, { fact }, context)
  return { lines: [voice.say(texts.remembered({ fact: remembered }))] }
}

export const tellFacts: Skill<'recall'> = async ({ query }, { toolbox, context, voice }) => {
  const recalled = await toolbox.use(toolbox.tools.recall, { query }, context)
  const [facts, partlyMatching] = [recalled.facts, recalled.partlyMatching].map(found =>
    found?.map(fact => fact.text),
  )
  return { lines: recalledText(recalled, voice), data: { facts, partlyMatching } }
}

/** "Forget the fan" may mean "never mind the fan", so we ask first unless the fact is quoted in full. */
export const forgetFact: Skill<'forget'> = ({ query }, skill) => {
  const { toolbox, context, voice } = skill
  const tool = toolbox.tools.forget
  const only = toolbox.allows(tool, context) ? tool.write?.bind?.({ query }, context) : undefined
  if (!only || isQuoted({ text: only.query }, query)) return forgetNow({ query }, skill)
  return {
    lines: [voice.say(texts.offerToForget({ fact: only.query }))],
    onYes: agreed => forgetNow(only, agreed),
  }
}

async function forgetNow(
  input: { query: string; id?: number | undefined },
  { toolbox, context, voice }: SkillContext,
): Promise<Answer> {
  const result = await toolbox.use(toolbox.tools.forget, input, context)
  const lines = forgottenText(result, voice)
  return result.candidates.length > 0 ? { status: 'ambiguous', lines } : { lines }
}

export function recalledText({ facts, partlyMatching }: Recalled, voice: Voice): string[] {
  if (partlyMatching) return [voice.say(texts.onlyPartlyMatching), ...listed(partlyMatching)]
  return facts.length > 0 ? listed(facts) : [voice.say(texts.nothingRemembered)]
}

export function forgottenText({ forgotten, candidates }: Forgotten, voice: Voice): string[] {
  if (forgotten) return [voice.say(texts.forgotten({ fact: forgotten.text }))]
  return candidates.length > 0
    ? [voice.say(texts.whichFact), ...listed(candidates)]
    : [voice.say(texts.nothingRemembered)]
}
