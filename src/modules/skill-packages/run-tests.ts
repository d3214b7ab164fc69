/** Runs a package's own tests, each on a new simulated agent. */
import { parseDuration } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { fold } from '../../base/language.ts'
import { Voice } from '../../assistant/wording/voice.ts'
import type { BoundSkill } from './bound-skill.ts'
import { type RunData, spoken } from './run.ts'
import type { Test } from './schema.ts'
import { fill } from '../../base/template.ts'
import { languageOfTemplate } from '../../assistant/triggers/trigger.ts'
import { hear } from '../../assistant/triggers/words.ts'
import type { Given } from './test-agent.ts'
import type { Loaded } from '../../host/profile.ts'
import { problems } from './problem-texts.ts'
import { inEnglish, type Text } from '../../base/messages.ts'
import { exactDurationText, joined } from '../../base/texts.ts'

export interface TestResult {
  readonly say: string
  readonly passed: boolean
  readonly problem?: Text | undefined
}

export async function runTests(skill: BoundSkill, modules: Loaded['modules']): Promise<TestResult[]> {
  const results: TestResult[] = []
  for (const test of skill.package.tests) {
    const problem = await problemIn(test, skill, modules).catch((error: unknown) => {
      if (error instanceof HerculesError) return error.text
      throw error
    })
    results.push({ say: inOwnersWords(test.say, test, skill), passed: problem === undefined, problem })
  }
  return results
}

async function problemIn(
  test: Test,
  skill: BoundSkill,
  modules: Loaded['modules'],
): Promise<Text | undefined> {
  const sentence = inOwnersWords(test.say, test, skill)
  const matched = skill.match(hear(sentence))
  if (test.status === 'unhandled') return matched && problems.takesIt
  if (!matched) return problems.noMatch
  // Tests call no model, so for a prompt skill only the prompt can be checked.
  if ('prompt' in matched) {
    return test.status === 'ok'
      ? lacking(matched.prompt, test, skill)
      : problems.otherStatus({ status: 'ok', wanted: test.status, answer: '' })
  }
  const { askTestAgent } = await import('./test-agent.ts')
  const reply = await askTestAgent(modules, skill.profile, { ...givenIn(test, skill), matched, sentence })
  const { skill: name, status, result } = reply
  if (name !== matched.name) return problems.builtInTakes({ name: String(name) })
  if (status !== test.status)
    return problems.otherStatus({ status, wanted: test.status, answer: result.text })
  const { commands = [] } = (result.data ?? {}) as Partial<RunData>
  const done = commands
    .filter((_, at) => result.actions?.[at]?.outcome === 'done')
    .map(command => ({ ...command, for: command.for === undefined ? undefined : parseDuration(command.for) }))
  const wanted = test.switches.map(it => ({ ...it, output: idOf(it.output.slice(1, -1), skill) }))
  if (inEnglish(listed(done)) !== inEnglish(listed(wanted)))
    return problems.otherSwitching({ done: listed(done), wanted: listed(wanted) })
  return lacking(result.text, test, skill)
}

function givenIn({ given }: Test, skill: BoundSkill): Pick<Given, 'channels' | 'outputs'> {
  const [channels, outputs] = [new Map<string, number | 'unplugged'>(), new Map<string, boolean>()]
  for (const [name, state] of given) {
    const id = idOf(name, skill)
    if (skill.package.names.get(name)?.type === 'output') outputs.set(id, state === 'on')
    else channels.set(id, state === 'on' || state === 'off' ? Number(state === 'on') : state)
  }
  return { channels, outputs }
}

function lacking(text: string, test: Test, skill: BoundSkill): Text | undefined {
  const wanted = test.contains.map(it => inOwnersWords(it, test, skill))
  const missing = wanted.find(it => !fold(text).includes(fold(it)))
  return missing && problems.notInAnswer({ missing, text: text.slice(0, 300) })
}

function inOwnersWords(template: string, { say }: Test, skill: BoundSkill): string {
  const voice = new Voice(skill.profile, languageOfTemplate(say))
  return fill(template, name => spoken(skill.package.names.get(name)?.type, idOf(name, skill), voice))
}

/** A parameter stands for the first device that fits and that the skill may switch. */
function idOf(name: string, skill: BoundSkill): string {
  const choices = skill.choicesFor(name)
  const denied = skill.profile.outputs.filter(({ byModel }) => byModel === 'deny').map(({ id }) => id)
  return String(choices.find(id => !denied.includes(String(id))) ?? choices[0])
}

function listed(switches: Test['switches']): Text {
  const each = switches.map(({ output, on, for: ms, level }) =>
    problems.switching({
      output,
      on,
      level: on && level !== undefined ? String(Number(level.toFixed(6))) : '',
      time: ms ? exactDurationText(ms) : '',
    }),
  )
  return each.length > 0 ? joined(each, ', ') : problems.nothing
}
