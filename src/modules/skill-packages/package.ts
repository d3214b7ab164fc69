/** A package's files, read and checked as far as they can be without an agent. */
import * as v from 'valibot'
import { HerculesError } from '../../base/errors.ts'
import { bundleOf, checkName, type FileName, type Files } from './bundle.ts'
import { JsonFile } from './json-file.ts'
import { checkReferences, checkTests } from './references.ts'
import {
  type Local,
  localSchema,
  type Parameter,
  type SkillFile,
  skillSchema,
  type Test,
  testsSchema,
} from './schema.ts'
import { type Wording, wordingsOf } from '../../assistant/triggers/trigger.ts'
import type { AddedSteps } from '../../control/steps/kinds.ts'
import { type PackageStep, readStep } from './steps.ts'
import { upgraded } from './upgrade.ts'
import { problems } from './problem-texts.ts'

const MAX_PROMPT_LENGTH = 8000
/** `ask_agent` counts because the other agent can switch its outputs. */
const SWITCHING_TOOLS = ['set_output', 'ask_agent']

export interface Package extends Omit<SkillFile, 'triggers' | 'steps'> {
  readonly name: string
  readonly files: Files
  readonly triggers: readonly string[]
  readonly steps: readonly PackageStep[]
  /** Whether its steps, if it has any, are in the form that 0.1.0 used. */
  readonly isOldForm: boolean
  readonly wordings: readonly Wording[]
  /** The parameters and devices, which are all the names that may stand in braces. */
  readonly names: ReadonlyMap<string, Parameter>
  readonly prompt: string | undefined
  readonly switchesOutputs: boolean
  readonly tests: readonly Test[]
  readonly local: Local
}

/** What a person or another agent needs to know about a package before taking it. */
export interface SkillSummary {
  readonly name: string
  readonly version: number
  readonly description: string
  /** The triggers as the package writes them, without this agent's device names: `water for {time}`. */
  readonly triggers: readonly string[]
  readonly switchesOutputs: boolean
}

export function readPackage(name: string, files: Files, profile: AddedSteps): Package {
  // Bundling throws if the package is too large, so every installed package can be shared.
  bundleOf(checkName(name), 1, files)
  const json = (file: FileName, text = files[file]): JsonFile => {
    if (text === undefined) throw new HerculesError('BAD_SKILL', problems.noFile({ file }))
    return new JsonFile(file, text)
  }
  const [skillFile, testsFile] = [json('skill.json'), json('tests.json')]
  const localFile = json('local.json', files['local.json'] ?? '{}')
  const [skill, tests, local] = [
    skillFile.read(v.pipe(v.unknown(), v.transform(upgraded), skillSchema)),
    testsFile.read(testsSchema),
    localFile.read(localSchema),
  ]
  const prompt = files['prompt.md']?.trim() || undefined
  if (prompt && prompt.length > MAX_PROMPT_LENGTH) {
    throw new HerculesError('BAD_SKILL', problems.longPrompt({ most: MAX_PROMPT_LENGTH }))
  }
  const names = new Map<string, Parameter>([...skill.parameters, ...skill.devices])
  const switchesOutputs = skill.tools.some(tool => SWITCHING_TOOLS.includes(tool))
  const steps = skill.steps.map((step, at) => skillFile.at(['steps', at], () => readStep(step, profile)))
  const draft = { ...skill, steps, names, prompt, switchesOutputs }
  checkReferences(draft, skillFile)
  checkTests(draft, tests, testsFile, [])
  checkTests(draft, local.tests, localFile, ['tests'])
  if (!tests.some(test => test.status === 'ok' && (test.switches.length > 0 || !switchesOutputs || prompt))) {
    throw testsFile.problem([], problems.noTest({ switches: switchesOutputs && !prompt }))
  }
  const stray = [...local.devices.keys()].find(need => !skill.devices.has(need))
  if (stray) throw localFile.problem(['devices', stray], problems.strayDevice)
  const triggers = [...skill.triggers.en, ...skill.triggers.ru]
  const wordings = triggers.flatMap(wordingsOf)
  const { steps: written = [] } = skillFile.parse() as { steps?: object[] }
  const isOldForm = written.every(step => 'tool' in step)
  return { ...draft, isOldForm, name, files, triggers, wordings, tests: [...tests, ...local.tests], local }
}

export function summaryOf(
  { name, description, triggers, switchesOutputs }: Package,
  version: number,
): SkillSummary {
  return { name, version, description, triggers, switchesOutputs }
}
