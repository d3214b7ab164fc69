/** A package's steps are those of rules, with the package's names in braces and an optional `if`. */
import * as v from 'valibot'
import { HerculesError } from '../../base/errors.ts'
import type { Message } from '../../base/messages.ts'
import { fill } from '../../base/template.ts'
import type { Step } from '../../control/steps/kind.ts'
import { type AddedSteps, kindOf, stepKindsOf } from '../../control/steps/kinds.ts'
import { ANSWER_KINDS, type AnswerKind } from './answer-steps.ts'
import { texts } from './texts.ts'
import { problems } from './problem-texts.ts'
import { textOfIssue } from '../../base/protocol/validate.ts'

export interface PackageStep {
  readonly kind: AnswerKind
  readonly written: Step
  readonly if: string | undefined
}

export function readStep(
  { if: condition, ...written }: Step & { if?: string | undefined },
  profile: AddedSteps,
): PackageStep {
  const kinds = [...stepKindsOf(profile).filter(({ tool }) => tool), ...ANSWER_KINDS]
  return { kind: kindOf(written, kinds), written, if: condition }
}

/** Fills in a step for its kind. Device fields are not checked again: their declarations were. */
export function inputOf(step: PackageStep, textOf: (name: string) => string): Step {
  return Object.fromEntries(Object.keys(step.kind.fields).map(name => [name, fieldOf(step, name, textOf)]))
}

export function fieldOf(
  { kind, written }: PackageStep,
  name: string,
  textOf: (name: string) => string,
): unknown {
  const [given, field = v.never()] = [written[name], kind.fields[name]]
  const filled = typeof given === 'string' ? fill(given, textOf) : given
  if (kind.devices?.[name] && filled !== undefined) return filled
  const result = v.safeParse(field, filled)
  if (result.success) return result.output
  throw new HerculesError('BAD_SKILL', given === undefined ? problems.missing : textOfIssue(result.issues[0]))
}

/** The package's names for the outputs that the step switches. */
export function outputsSwitchedBy({ kind, written }: PackageStep): string[] {
  const fields = Object.entries(kind.switches ? (kind.devices ?? {}) : {})
  return fields.flatMap(([name, type]) => (type === 'output' ? (nameIn(written[name]) ?? []) : []))
}

/** Returns the name in braces, such as `pump` for `{pump}`. */
export function nameIn(written: unknown): string | undefined {
  return typeof written === 'string' ? /^\{(\w+)\}$/.exec(written)?.[1] : undefined
}

export function describeSteps(steps: readonly PackageStep[], textOf: (name: string) => string): Message {
  const each = steps.map(({ kind, written }) =>
    kind.describe(
      Object.fromEntries(Object.entries(written).map(([name, it]) => [name, fill(String(it), textOf)])),
    ),
  )
  return texts.inOrder({ steps: each })
}
