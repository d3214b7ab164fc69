/**
 * Reads a skill.json of 0.1.0, whose steps were tool calls, as today's form. It is applied each time that a package
 * is read and nothing is written back, so a power cut can lose nothing and 0.1.0 still opens the same files.
 */
import type { Step } from '../../control/steps/kind.ts'

/** The key that replaces each tool, and the field that gave its value. */
const KEYS = new Map<unknown, readonly [key: string, from?: string]>([
  ['read_channel', ['read', 'channel']],
  ['read_output', ['tellState', 'output']],
  ['channel_history', ['tellRange', 'channel']],
  ['output_history', ['tellRuntime', 'output']],
  ['get_status', ['tellStatus']],
  ['list_alerts', ['tellAlerts']],
])

const WITH_A_STATE = /^\s*(\{(\w+)\.value\}) *([<>]=?|[=!]=) *(on|off)\s*$/
/** On and off can no longer be compared by order. Comparing with ITSELF keeps a failed reading unknown. */
const ORDERED: Readonly<Record<string, string>> = {
  '> off': '!= off',
  '>= on': '== on',
  '< on': '!= on',
  '<= off': '== off',
  '>= off': '== ITSELF',
  '<= on': '== ITSELF',
  '< off': '!= ITSELF',
  '> on': '!= ITSELF',
}

/** Converts a skill.json to today's form. Anything unrecognised is left for the checks to report. */
export function upgraded(skill: unknown): unknown {
  if (!isMap(skill)) return skill
  const hasUnit = (name: string): boolean =>
    [skill.parameters, skill.devices].some(
      named => isMap(named) && isMap(named[name]) && 'unit' in named[name],
    )
  const withCondition = (item: Step): Step =>
    typeof item.if === 'string' ? { ...item, if: conditionOf(item.if, hasUnit) } : item
  return {
    ...skill,
    ...('steps' in skill && { steps: changed(skill.steps, step => withCondition(stepOfCall(step))) }),
    ...('answer' in skill && { answer: changed(skill.answer, withCondition) }),
  }
}

/** The step that does what this call of a tool does. */
export function stepOfCall(call: Step): Step {
  const { tool, ...fields } = call
  if (tool === 'set_output' && typeof fields.on === 'boolean') {
    const { output, on, ...rest } = fields
    // The level is dropped, since 0.1.0 ignored it when turning an output off.
    return on ? { turnOn: output, ...rest } : { turnOff: output, ...without(rest, 'level') }
  }
  const [key, from] = KEYS.get(tool) ?? []
  if (key === undefined) return call
  return from === undefined ? { [key]: true, ...fields } : { [key]: fields[from], ...without(fields, from) }
}

function conditionOf(text: string, hasUnit: (name: string) => boolean): string {
  const [, reading, name = '', sign, state] = WITH_A_STATE.exec(text) ?? []
  if (reading === undefined) return text
  if (hasUnit(name)) return `${reading} ${sign} ${Number(state === 'on')}`
  const rest = ORDERED[`${sign} ${state}`]
  return rest === undefined ? text : `${reading} ${rest.replace('ITSELF', reading)}`
}

function changed(items: unknown, change: (item: Step) => Step): unknown {
  const one = (item: unknown): unknown => (isMap(item) ? change(item) : item)
  return Array.isArray(items) ? items.map(one) : one(items)
}

function without(fields: Step, name: string): Step {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => key !== name))
}

function isMap(value: unknown): value is Step {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
