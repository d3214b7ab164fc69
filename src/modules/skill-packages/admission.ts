/** What a package must show on this agent, beside its own tests, before it is taken. */
import { HerculesError } from '../../base/errors.ts'
import { outputOf } from '../../assistant/tools/choices.ts'
import { understanderOf } from '../../assistant/skills/skills.ts'
import { Voice } from '../../assistant/wording/voice.ts'
import type { BoundSkill } from './bound-skill.ts'
import { type ClaimCheck, spoken } from './run.ts'
import { LANGUAGES } from '../../assistant/triggers/slots.ts'
import { asStatements, channelReadIn } from './template.ts'
import { slotsIn, type Value } from '../../assistant/triggers/trigger.ts'
import { hear } from '../../assistant/triggers/words.ts'
import { fill } from '../../base/template.ts'

/** A peer refuses a manifest that is too large, and with it the whole agent. */
const MAX_ADVERTISED_BYTES = 96 * 1024

export interface Surroundings {
  readonly others: readonly BoundSkill[]
  /** What the agent itself is called. */
  readonly places: readonly string[]
  readonly claims: ClaimCheck
}

export async function admit(skill: BoundSkill, { others, places, claims }: Surroundings): Promise<void> {
  checkDenied(skill)
  const understand = understanderOf(skill.profile, places)
  for (const sentence of samplesOf(skill)) {
    if (understand(sentence)) throw taken(sentence, 'a built-in skill')
    const rival = others.find(other => other.meaningsOf(hear(sentence)).length > 0)
    if (rival) throw taken(sentence, `the skill ${rival.package.name}`)
    // Thousands of samples must not hold up the guard's timers.
    await new Promise(setImmediate)
  }
  for (const other of others) {
    const sentence = samplesOf(other).find(it => skill.meaningsOf(hear(it)).length > 0)
    if (sentence) throw taken(sentence, `the skill ${other.package.name}`)
    await new Promise(setImmediate)
  }
  await checkAnswers(skill, claims)
  if (Buffer.byteLength(JSON.stringify([skill, ...others].map(it => it.capability))) > MAX_ADVERTISED_BYTES) {
    throw new HerculesError(
      'TOO_LARGE',
      "The manifest has no room for more triggers. Remove a skill or shorten this one's.",
    )
  }
}

/** Each wording, with every choice for each slot at least once. */
function samplesOf(skill: BoundSkill): string[] {
  const { wordings, names } = skill.package
  const samples = wordings.flatMap(({ text, language }) => {
    const voice = new Voice(skill.profile, language)
    const plain = text.replace(/\?/g, '')
    return turnsOf(skill, slotsIn(text)).flatMap(valueOf =>
      [text, plain].map(it => fill(it, slot => spoken(names.get(slot)?.type, valueOf(slot), voice))),
    )
  })
  return [...new Set(samples)]
}

function turnsOf(skill: BoundSkill, names: readonly string[]): ((name: string) => Value | undefined)[] {
  const length = Math.max(1, ...names.map(name => skill.choicesFor(name).length))
  return Array.from(
    { length },
    (_, turn) => name => skill.choicesFor(name)[turn % skill.choicesFor(name).length],
  )
}

async function checkAnswers(skill: BoundSkill, claims: ClaimCheck): Promise<void> {
  const { answer, names, switchesOutputs } = skill.package
  for (const language of LANGUAGES) {
    const voice = new Voice(skill.profile, language)
    for (const template of answer.flatMap(it => it[language] ?? [])) {
      const text = fill(asStatements(template), slot => {
        const channel = channelReadIn(slot)
        const [value] = skill.choicesFor(channel ?? slot)
        if (channel === undefined) return spoken(names.get(slot)?.type, value, voice)
        return voice.value(String(value), 1)
      })
      if (!(await claims(skill.profile, text, switchesOutputs))) continue
      const fix = 'Keep to readings and advice: the agent says itself what outputs do.'
      throw new HerculesError(
        'BAD_SKILL',
        `skill.json: the answer "${template}" could be taken for a report of switching. ${fix}`,
      )
    }
  }
}

function checkDenied({ package: { local }, binding, profile, switched }: BoundSkill): void {
  for (const [name, id] of local.imported ? Object.entries(binding) : []) {
    if (!switched.includes(name) || outputOf(profile, id).byModel !== 'deny') continue
    const fix = 'Choose another output, or write the skill yourself.'
    throw new HerculesError(
      'MODEL_DENIED',
      `${id} has byModel: deny, so no imported skill may switch it. ${fix}`,
    )
  }
}

function taken(sentence: string, owner: string): HerculesError {
  return new HerculesError('CONFLICT', `"${sentence}" already belongs to ${owner}. Reword the trigger.`)
}
