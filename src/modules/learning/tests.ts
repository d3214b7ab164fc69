/** A learned skill's tests, as tests.json writes them. */
import { formatDuration, HOUR, MINUTE, SECOND } from '../../base/duration.ts'
import type { Language } from '../../base/language.ts'
import { languageOfTemplate } from '../../assistant/triggers/trigger.ts'
import { type Example, isSwitch } from './example.ts'
import type { Template } from './template.ts'
import { fill } from '../../base/template.ts'
import { readLevel } from '../../control/steps/turn.ts'

const UNITS = [
  { ms: HOUR, en: 'hours', ru: 'ч' },
  { ms: MINUTE, en: 'minutes', ru: 'мин' },
] as const
const SECONDS = { ms: SECOND, en: 'seconds', ru: 'сек' }

type AmountOf = (name: string) => number

/** This test uses the top of the template's ranges and none of the owner's words, so it can be shared. */
export function generatedTest(wording: string, template: Template): object {
  return testOf(wording, template, name => template.ranges[name]?.max ?? 0)
}

export function realTest({ said, wording, fillers }: Example, template: Template): object {
  const test = testOf(wording, template, name => Number(fillers.find(it => it.name === name)?.value))
  // A test can check only the device that stands in for a slot, and the owner may have named another.
  return Object.keys(template.choices).length > 0 ? test : { ...test, say: said }
}

function testOf(wording: string, { steps, ranges }: Template, amountOf: AmountOf): object {
  const filled = (text: string, duration: (ms: number) => string): string =>
    fill(text, name => {
      const type = ranges[name]?.type
      if (type === undefined) return `{${name}}`
      return type === 'duration' ? duration(amountOf(name)) : String(amountOf(name))
    })
  const switches = steps.filter(isSwitch).map(({ output, on, for: time, level }) => ({
    output,
    on,
    for: time && filled(time, formatDuration),
    level: level && readLevel(filled(level, formatDuration)),
  }))
  const read = new Set(steps.flatMap(step => ('channel' in step ? step.channel : [])))
  const say = filled(wording, ms => inWords(ms, languageOfTemplate(wording)))
  return { say, switches, contains: [...read].slice(0, 8) }
}

function inWords(ms: number, language: Language): string {
  const unit = UNITS.find(it => ms % it.ms === 0) ?? SECONDS
  return `${ms / unit.ms} ${unit[language]}`
}
