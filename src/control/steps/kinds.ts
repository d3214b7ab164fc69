import { HerculesError } from '../../base/errors.ts'
import { alert } from './alert.ts'
import type { Step, StepKind, Switching } from './kind.ts'
import { turnOff, turnOn } from './turn.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { texts } from './texts.ts'

const BUILT_IN: readonly StepKind[] = [turnOn, turnOff, alert]

declare module '../../base/profile/profile.ts' {
  interface BaseProfile {
    /** The kinds that modules add. They travel with the profile, so that whoever has its rules can read their steps. */
    readonly addedSteps?: readonly StepKind[] | undefined
  }
}

export type AddedSteps = Pick<BaseProfile, 'addedSteps'>

export function stepKindsOf(profile: AddedSteps): StepKind[] {
  return [...BUILT_IN, ...(profile.addedSteps ?? [])]
}

/** Throws unless the step has the key of one kind, and only that kind's fields. */
export function kindOf<Kind extends Pick<StepKind, 'key' | 'fields'>>(
  step: Step,
  kinds: readonly Kind[],
): Kind {
  const keysOf = (some: readonly Kind[]): string => some.map(({ key }) => key).join(', ')
  const [kind, another] = kinds.filter(({ key }) => step[key] !== undefined)
  if (!kind || another) throw new HerculesError('BAD_RULE', texts.oneKind({ keys: keysOf(kinds) }))
  const stray = Object.keys(step).find(name => step[name] !== undefined && !Object.hasOwn(kind.fields, name))
  if (stray === undefined) return kind
  const owners = keysOf(kinds.filter(({ fields }) => Object.hasOwn(fields, stray)))
  throw new HerculesError('BAD_RULE', texts.strayField({ key: kind.key, stray, owners }))
}

/** A step may switch only the outputs for which it was checked. */
export function checkDeclared({ output, on }: Switching, declared: readonly Switching[]): void {
  if (!declared.some(it => it.output === output && it.on === on))
    throw new Error(`A step tried to switch ${output} in a way that its kind does not declare.`)
}
