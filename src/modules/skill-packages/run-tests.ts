/** Runs a package's own tests, each on a new simulated agent. */
import { formatDuration, parseDuration } from '../../base/duration.ts'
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

export interface TestResult {
  readonly say: string
  readonly passed: boolean
  readonly problem?: string | undefined
}

export async function runTests(skill: BoundSkill, modules: Loaded['modules']): Promise<TestResult[]> {
  const results: TestResult[] = []
  for (const test of skill.package.tests) {
    const problem = await problemIn(test, skill, modules).catch((error: unknown) => {
      if (error instanceof HerculesError) return error.message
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
): Promise<string | undefined> {
  const sentence = inOwnersWords(test.say, test, skill)
  const matched = skill.match(hear(sentence))
  if (test.status === 'unhandled') return matched && 'The skill takes this sentence, and should not.'
  if (!matched) return 'No trigger accounts for the whole sentence.'
  // Tests call no model, so for a prompt skill only the prompt can be checked.
  if ('prompt' in matched) {
    return test.status === 'ok'
      ? lacking(matched.prompt, test, skill)
      : `The status is ok, not ${test.status}.`
  }
  const { askTestAgent } = await import('./test-agent.ts')
  const reply = await askTestAgent(modules, skill.profile, { ...givenIn(test, skill), matched, sentence })
  const { skill: name, status, result } = reply
  if (name !== matched.name) return `The built-in skill ${name} takes this sentence.`
  if (status !== test.status) return `The status is ${status}, not ${test.status}: ${result.text}`
  const { commands = [] } = (result.data ?? {}) as Partial<RunData>
  const done = commands
    .filter((_, at) => result.actions?.[at]?.outcome === 'done')
    .map(command => ({ ...command, for: command.for === undefined ? undefined : parseDuration(command.for) }))
  const wanted = test.switches.map(it => ({ ...it, output: idOf(it.output.slice(1, -1), skill) }))
  if (listed(done) !== listed(wanted))
    return `It switched ${listed(done)}, and should switch ${listed(wanted)}.`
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

function lacking(text: string, test: Test, skill: BoundSkill): string | undefined {
  const wanted = test.contains.map(it => inOwnersWords(it, test, skill))
  const missing = wanted.find(it => !fold(text).includes(fold(it)))
  return missing && `"${missing}" is not in: ${text.slice(0, 300)}`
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

function listed(switches: Test['switches']): string {
  const each = switches.map(({ output, on, for: ms, level }) =>
    [
      output,
      on ? 'on' : 'off',
      on && level !== undefined && `at ${Number(level.toFixed(6))}`,
      ms && `for ${formatDuration(ms)}`,
    ]
      .filter(Boolean)
      .join(' '),
  )
  return each.join(', ') || 'nothing'
}
