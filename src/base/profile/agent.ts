/** The `agent` and `board` sections. */
import * as v from 'valibot'
import { HerculesError } from '../errors.ts'
import { nearest } from '../nearest.ts'
import { knownZone, machineZone } from '../time-zone.ts'
import { choice, flag, list, optional, scalar, text } from './fields.ts'
import { knownKeys } from './keys.ts'
import type { Problems } from './problems.ts'
import type { AgentConfig, BoardConfig } from './profile.ts'
import { readFields } from './read-fields.ts'
import { present } from './show.ts'
import type { Node } from './tree.ts'
import { languages } from '../messages.ts'
import { languageOf } from '../language.ts'
import { texts } from './texts.ts'

const agentId = scalar('an id', value => {
  if (/^[a-z\d]([a-z\d-]{0,38}[a-z\d])?$/i.test(value)) return value.toLowerCase()
  throw new HerculesError('BAD_ID', texts.badAgentId({ text: value.slice(0, 60) }))
})

const timezone = scalar('a time zone', value => {
  // Abbreviations are refused because they mislead: to Intl, BST is Bangladesh and not British Summer Time.
  const zone = /^(utc|gmt|\w+\/[\w/+ -]+)$/i.test(value) ? knownZone(value.replaceAll(' ', '_')) : undefined
  if (zone) return zone
  const zones = Intl.supportedValuesOf('timeZone')
  const city = (name: string): string => name.slice(name.lastIndexOf('/') + 1)
  const near = nearest(city(value.slice(0, 60)), zones.map(city))
  const example = zones.find(name => city(name) === near) ?? 'Europe/Moscow'
  throw new HerculesError('BAD_TIMEZONE', texts.badZone({ text: value.slice(0, 60), example }))
})

export function readLanguage(value: string): string {
  const code = value.toLowerCase()
  if (languages().includes(code)) return code
  const choices = languages().join(', ')
  throw new HerculesError('BAD_LANGUAGE', texts.noLanguage({ text: value.slice(0, 60), choices }))
}

export const language = scalar('a language', readLanguage)

const AGENT = {
  id: optional(agentId),
  name: optional(text({ maxLength: 60 })),
  names: optional(list(text({ maxLength: 60 }))),
  description: optional(v.union([text({ maxLength: 500 }), v.literal('')])),
  timezone: optional(timezone),
  language: optional(language),
  batteryClock: optional(flag()),
}

const BOARD = {
  gpio: optional(choice(['auto', 'chardev', 'sysfs'])),
  chip: optional(text()),
  console: optional(flag()),
}

export function readAgent(node: Node | undefined, problems: Problems): { agent: AgentConfig; shown: object } {
  const nodes = knownKeys(node, Object.keys(AGENT), ['agent'], problems)
  const { values, shown } = readFields(AGENT, nodes, ['agent'], problems)
  const defaults = {
    name: 'Hercules Edge',
    description: '',
    timezone: values.timezone ?? machineZone(),
    language: languageOf(values.name ?? ''),
    batteryClock: false,
  }
  return { agent: { ...defaults, ...values }, shown: { ...defaults, ...shown } }
}

export function readBoard(
  node: Node | undefined,
  problems: Problems,
): { board: BoardConfig; console: boolean } {
  const nodes = knownKeys(node, Object.keys(BOARD), ['board'], problems)
  const { values, failed } = readFields(BOARD, nodes, ['board'], problems)
  const { gpio = 'auto', chip, console = !failed.has('console') } = values
  return { board: present({ gpio, chip }), console }
}
