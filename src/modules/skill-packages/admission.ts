/** The checks that a package must pass on this agent, besides its own tests, before it is installed. */
import { HerculesError } from '../../base/errors.ts'
import { outputOf } from '../../assistant/tools/choices.ts'
import { understanderOf } from '../../assistant/skills/skills.ts'
import { Voice } from '../../assistant/wording/voice.ts'
import type { BoundSkill } from './bound-skill.ts'
import { claimsSwitching, spoken } from './run.ts'
import { LANGUAGES } from '../../assistant/triggers/slots.ts'
import { asStatements, channelReadIn } from './template.ts'
import { slotsIn, type Value } from '../../assistant/triggers/trigger.ts'
import { hear } from '../../assistant/triggers/words.ts'
import { fill } from '../../base/template.ts'
import { texts } from './texts.ts'
import type { Message } from '../../base/messages.ts'

/** A peer refuses a manifest that is too large, and then cannot use this agent at all. */
const MAX_ADVERTISED_BYTES = 96 * 1024

/** Throws if the skill fails a check. `places` are the names by which this agent is addressed. */
export async function admit(
  skill: BoundSkill,
  others: readonly BoundSkill[],
  places: readonly string[],
): Promise<void> {
  checkDenied(skill)
  const understand = understanderOf(skill.profile, places)
  for (const sentence of samplesOf(skill)) {
    if (understand(sentence)) throw taken(sentence, texts.builtInSkill)
    const rival = others.find(other => other.meaningsOf(hear(sentence)).length > 0)
    if (rival) throw taken(sentence, texts.otherSkill({ name: rival.package.name }))
    // Yield to the event loop, so that thousands of samples do not delay the guard's timers.
    await new Promise(setImmediate)
  }
  for (const other of others) {
    const sentence = samplesOf(other).find(it => skill.meaningsOf(hear(it)).length > 0)
    if (sentence) throw taken(sentence, texts.otherSkill({ name: other.package.name }))
    await new Promise(setImmediate)
  }
  await checkAnswers(skill)
  if (Buffer.byteLength(JSON.stringify([skill, ...others].map(it => it.capability))) > MAX_ADVERTISED_BYTES) {
    throw new HerculesError('TOO_LARGE', texts.noRoom)
  }
}

/** Makes sample sentences of each wording, which use every choice for each slot at least once. */
function samplesOf(skill: BoundSkill): string[] {
  const { wordings, names } = skill.package
  const samples = wordings.flatMap(({ text, language }) => {
    const voice = new Voice(skill.profile, language)
    const plain = text.replace(/\?/g, '')
    return combinationsOf(skill, slotsIn(text)).flatMap(valueOf =>
      [text, plain].map(it => fill(it, slot => spoken(names.get(slot)?.type, valueOf(slot), voice))),
    )
  })
  return [...new Set(samples)]
}

function combinationsOf(
  skill: BoundSkill,
  names: readonly string[],
): ((name: string) => Value | undefined)[] {
  const length = Math.max(1, ...names.map(name => skill.choicesFor(name).length))
  return Array.from(
    { length },
    (_, turn) => name => skill.choicesFor(name)[turn % skill.choicesFor(name).length],
  )
}

async function checkAnswers(skill: BoundSkill): Promise<void> {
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
      if (!(await claimsSwitching(skill.profile, text, switchesOutputs))) continue
      throw new HerculesError('BAD_SKILL', texts.claimsSwitching({ template }))
    }
  }
}

function checkDenied({ package: { local }, binding, profile, switched }: BoundSkill): void {
  for (const [name, id] of local.imported ? Object.entries(binding) : []) {
    if (!switched.includes(name) || outputOf(profile, id).byModel !== 'deny') continue
    throw new HerculesError('MODEL_DENIED', texts.denied({ id }))
  }
}

function taken(sentence: string, owner: Message): HerculesError {
  return new HerculesError('CONFLICT', texts.taken({ sentence, owner }))
}
