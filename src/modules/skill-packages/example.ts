/** What `skills new` writes: a package that works on this agent as it is. */
import type { BaseProfile } from '../../base/profile/profile.ts'
import { channelsOf } from '../../assistant/tools/choices.ts'
import { asJson, type Files } from './bundle.ts'

const README = `Edit skill.json and tests.json, and save. The agent takes the change within seconds if the tests pass.
\`hercules-edge skills test NAME\` says what is wrong. The format is in docs/reference/skills.md.
`

const READING = {
  parameters: { sensor: { type: 'channel' } },
  tools: ['read_channel'],
  steps: [{ read: '{sensor}' }],
  answer: { en: 'Here is the {sensor}: {sensor.value}.', ru: 'Сейчас {sensor}: {sensor.value}.' },
}
const STATUS = { tools: ['get_status'], steps: [{ tellStatus: true }] }

export function exampleOf(name: string, profile: BaseProfile, withPrompt: boolean): Files {
  const reads = !withPrompt && channelsOf(profile).length > 0
  const en = `try ${name}${reads ? ' on {sensor}' : ''}`
  const ru = `испытай навык ${name}${reads ? ' для {sensor}' : ''}`
  const body = withPrompt ? { tools: STATUS.tools } : reads ? READING : STATUS
  const stale = { say: en, given: { sensor: 'unplugged' }, contains: 'reading' }
  return {
    'skill.json': asJson({ description: 'An example to edit.', triggers: { en: [en], ru: [ru] }, ...body }),
    'tests.json': asJson([{ say: en }, { say: ru }, ...(reads ? [stale] : [])]),
    'README.md': `# ${name}\n\n${README.replace('NAME', name)}`,
    ...(withPrompt && {
      'prompt.md': 'Look at the status, and say in two sentences what needs attention.\n',
    }),
  }
}
