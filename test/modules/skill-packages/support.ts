import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Waters if the soil is dry. */
export const TOP_UP = {
  description: 'Waters the beds if the soil is dry.',
  triggers: {
    en: ['top up the beds [for {time}]', 'give the {pump} a burst'],
    ru: ['(долей | долейте) грядки [{time}]', 'дай {pump} поработать ещё'],
  },
  parameters: { time: { type: 'duration', min: '5s', max: '2m', default: '20s' } },
  devices: { pump: { type: 'output', kind: 'pump' }, soil: { type: 'channel', kind: 'moisture', unit: '%' } },
  tools: ['read_channel', 'set_output'],
  steps: [{ read: '{soil}' }, { turnOn: '{pump}', for: '{time}', if: '{soil.value} < 40' }],
  answer: { en: 'The {soil} is {soil.value}.', ru: '{soil}: {soil.value}.' },
}

export const TOP_UP_TESTS = [
  {
    say: 'top up the beds for 30 seconds',
    given: { soil: 20 },
    switches: [{ output: '{pump}', on: true, for: '30s' }],
    contains: '20%',
  },
]

/** Reads any one thermometer. */
export const FROST = {
  description: 'Says whether a place is near frost.',
  triggers: { en: 'frost check for {place} [at {limit}]', ru: 'грозит ли мороз по {place}?' },
  parameters: {
    place: { type: 'channel', kind: 'temperature', unit: '°C' },
    limit: { type: 'number', min: -10, max: 10, default: 3 },
  },
  tools: ['read_channel'],
  steps: [{ read: '{place}' }],
  answer: [
    {
      if: '{place.value} < {limit}',
      en: 'Frost is near: {place.value}.',
      ru: 'Мороз близко: {place.value}.',
    },
    { en: 'Above {limit}: {place.value}.' },
  ],
}

export const FROST_TESTS = [
  { say: 'frost check for {place}', given: { place: 1 }, contains: 'Frost is near' },
]

const pretty = value => JSON.stringify(value, undefined, 2)

export const filesOf = (skill = TOP_UP, tests = TOP_UP_TESTS, more = {}) => ({
  'skill.json': pretty(skill),
  'tests.json': pretty(tests),
  ...more,
})

export const bundleOf = (files = filesOf(), name = 'top-up') => ({
  format: 'hercules-skill/2',
  name,
  version: 1,
  files,
})

export const importInto = (rig, bundle = bundleOf(), options = {}) =>
  rig.api('POST', '/api/skills/import', { ...bundle, ...options })

export const skillsPartOf = rig => rig.runtime.modules.running.find(part => 'packages' in part)
export const packagesOf = rig => skillsPartOf(rig).packages

export function writeFolder(rig, name, files) {
  const folder = join(rig.folder, 'skills', name)
  mkdirSync(folder, { recursive: true })
  for (const [file, content] of Object.entries(files)) writeFileSync(join(folder, file), content)
  return folder
}

/** Writes a folder by hand, and resolves to its line in the owner's list. */
export async function edit(rig, name, files) {
  writeFolder(rig, name, files)
  return (await rig.get('/api/skills')).skills.find(skill => skill.name === name)
}

/** Every file under the skills folder, with its text. */
export function onDisk(rig) {
  const root = join(rig.folder, 'skills')
  mkdirSync(root, { recursive: true })
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter(entry => entry.isFile())
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [
      join(parentPath, name),
      readFileSync(join(parentPath, name), 'utf8'),
    ]),
  )
}

/** The greenhouse with no rule that would water by itself. */
export const greenhouse = (more = '') => `extends: greenhouse\nrules: null\n${more}`
