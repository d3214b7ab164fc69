import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { findProfile } from './card-profile.ts'
import { openSetupFile, readSetupText, SETUP_FILE } from './card.ts'
import { newOwnerKey } from './status.ts'
import { planSetup } from './plan.ts'
import { writeWholeFile } from '../../base/whole-file.ts'
import { newMeshKey } from '../../access/identity/mesh-key.ts'
import { builtInFile, builtInProfiles } from '../../base/profile/built-in.ts'
import { HerculesError } from '../../base/errors.ts'
import { OPEN, readValue } from './values.ts'
import { flag, parse, text } from '../../cli/arguments.ts'
import { Interview, type Question } from './interview.ts'
import { print, printError } from '../../cli/terminal.ts'
import { languages } from '../../base/messages.ts'
import { stringify } from 'yaml'
import { packagePath } from '../../base/package.ts'
import { readLines, withValues } from './lines.ts'
import type { Settings } from './setup-file.ts'
import type { Applied } from './record.ts'

const PROFILE_FILE = /\.ya?ml$/i
const SSH_KEY_LINE = /^(ssh|ecdsa|sk)-\S+ /

const WHAT_NEXT = `
# Whatever you write here is merged into the profile above, and null removes a key.
# \`hercules-edge check FILE --json\` shows the result. For example:
#
# devices:
#   door: { driver: gpio-input, gpio: 26, pull: up, names: [door] }
# rules:
#   door-open: { when: door == on, for: 2m, then: [{ alert: The door is still open }] }
`

interface Keys {
  readonly HERCULES_API_KEY: string
  readonly HERCULES_MESH_KEY: string
}

export async function main(args: string[]): Promise<number> {
  const { values } = parse(args, { out: text, force: flag }, 0)
  const interview = new Interview()
  try {
    const read = (path: string): string => freePath(path, values.force)
    const question = "File to write: a card's set-up file, or NAME.yaml for a new profile"
    const given =
      values.out === undefined
        ? await interview.ask({ text: question, fallback: SETUP_FILE, read })
        : read(values.out)
    const path = given ?? SETUP_FILE
    const keys = await (PROFILE_FILE.test(path) ? writeProfile : writeSetupFile)(interview, path)
    return print(
      [
        '',
        'Keep these keys. The first is yours; give the second to every agent and hub that is to trust this one.',
        ...Object.entries(keys).map(([name, key]) => `${name}=${key}`),
      ].join('\n'),
    )
  } finally {
    interview.close()
  }
}

async function writeSetupFile(interview: Interview, path: string): Promise<Keys> {
  const ask = (key: string, question: Omit<Question, 'read'>): Promise<string | undefined> =>
    interview.ask({ ...question, read: answer => readValue(key, answer) })
  const PROFILE = await interview.ask({
    text: `Profile: ${builtInProfiles().join(', ')}, or a file beside this one`,
    fallback: 'empty',
    read: answer => basename(findProfile(dirname(resolve(path)), answer)),
  })
  const HOSTNAME = await ask('HOSTNAME', { text: 'Name of the Pi, such as north-greenhouse' })
  const TIMEZONE = await askTimezone(interview)
  const WIFI_SSID = await ask('WIFI_SSID', { text: 'Wi-Fi network (blank for a cable)' })
  const wifi = WIFI_SSID && {
    WIFI_SSID,
    WIFI_PASSWORD: await ask('WIFI_PASSWORD', {
      text: 'Wi-Fi password (blank if open)',
      fallback: OPEN,
      hidden: true,
    }),
    WIFI_COUNTRY: await ask('WIFI_COUNTRY', { text: 'Country, in two letters' }),
  }
  const SSH_KEY = await interview.ask({
    text: 'Public SSH key, or its file, such as ~/.ssh/id_ed25519.pub (blank for no SSH)',
    read: answer =>
      readValue('SSH_KEY', SSH_KEY_LINE.test(answer) ? answer : readSetupText(inHome(answer)).trim()),
  })
  const keys = await askKeys(interview)
  const LANGUAGE = await askLanguage(interview)
  const settings = { PROFILE, HOSTNAME, TIMEZONE, LANGUAGE, ...wifi, SSH_KEY, ...keys }
  await write(path, draftSetupFile(settings), 0o600)
  print(`Wrote ${path}. The Pi looks for ${SETUP_FILE} on its card's boot partition.`)
  const { problems } = (await planSetup(openSetupFile(resolve(path)), undefined)).file
  if (problems.length > 0) printError(['Before you boot, fix:', ...problems].join('\n'))
  return keys
}

async function writeProfile(interview: Interview, path: string): Promise<Keys> {
  const choices = builtInProfiles().join(', ')
  const parent = await interview.ask({
    text: `Start from: ${choices}`,
    read(answer) {
      if (builtInFile(answer)) return answer.toLowerCase()
      throw new HerculesError('PROFILE_NOT_FOUND', 'There is no such built-in profile.')
    },
    fallback: 'empty',
  })
  const name = await interview.ask({
    text: 'Name of the agent, such as North greenhouse',
    read(answer) {
      if (answer.length <= 60) return answer
      throw new HerculesError('BAD_VALUE', 'A name has up to 60 characters.')
    },
  })
  const timezone = await askTimezone(interview)
  const keys = await askKeys(interview)
  const language = await askLanguage(interview)
  await write(path, draftProfile(parent ?? 'empty', { name, timezone, language }), 0o644)
  print(`Wrote ${path}. Try it: hercules-edge ${parent === 'hub' ? `hub ${path}` : `run ${path} --simulate`}`)
  return keys
}

function askTimezone(interview: Interview): Promise<string | undefined> {
  const here = new Intl.DateTimeFormat().resolvedOptions().timeZone
  const fallback = Intl.supportedValuesOf('timeZone').includes(here) ? here : 'UTC'
  return interview.ask({ text: 'Time zone', fallback, read: answer => readValue('TIMEZONE', answer) })
}

/** This question comes last, so that a script's piped answers to the others keep their positions. */
function askLanguage(interview: Interview): Promise<string | undefined> {
  const here = new Intl.Locale(new Intl.DateTimeFormat().resolvedOptions().locale).language
  const fallback = here !== 'en' && languages().includes(here) ? here : undefined
  const text = `Language of alerts: ${languages().join(', ')}`
  return interview.ask({ text, fallback, read: answer => readValue('LANGUAGE', answer) })
}

async function askKeys(interview: Interview): Promise<Keys> {
  const fallback = process.env.HERCULES_MESH_KEY
  const given = await interview.ask({
    text: `Mesh key of your other agents (blank for ${fallback ? 'the one in HERCULES_MESH_KEY' : 'a new one'})`,
    fallback,
    hidden: true,
    read: answer => readValue('HERCULES_MESH_KEY', answer.trim().replace(/^HERCULES_MESH_KEY=/, '')),
  })
  return { HERCULES_API_KEY: newOwnerKey(), HERCULES_MESH_KEY: given || newMeshKey() }
}

/** Picks the file to write. A folder means the set-up file in it, and a blank template may be replaced. */
function freePath(given: string, force: boolean): string {
  const named = inHome(given)
  const path = statSync(named, { throwIfNoEntry: false })?.isDirectory() ? join(named, SETUP_FILE) : named
  if (!existsSync(dirname(path))) {
    throw new HerculesError(
      'CANNOT_WRITE',
      `There is no folder ${dirname(path)}. Make it, or choose another.`,
    )
  }
  if (force || !existsSync(path)) return path
  if (basename(path) === SETUP_FILE && openSetupFile(path).isBlank) return path
  throw new HerculesError(
    'FILE_EXISTS',
    `${path} is already there. Choose another name, or add --force to replace it.`,
  )
}

function inHome(path: string): string {
  return path.replace(/^~(?=[/\\])/, homedir)
}

function write(path: string, content: string, mode: number): Promise<void> {
  return writeWholeFile(path, mode, async draft => writeFileSync(draft, content))
}

/** The card's own template, filled in, with the line ends of Windows. */
function draftSetupFile(settings: Settings): string {
  const template = readFileSync(packagePath('pi-image/hercules-setup.txt'), 'utf8').replaceAll('\r', '')
  const values = readLines(template).entries.map(entry => [entry, settings[entry.key] ?? ''] as const)
  return withValues(template, new Map(values)).replaceAll('\n', '\r\n')
}

function draftProfile(parent: string, { name, ...agent }: Applied['named']): string {
  // Dollar signs are doubled, since a profile takes a lone one for the start of a variable.
  return stringify({ extends: parent, agent: { name: name?.replaceAll('$', '$$$$'), ...agent } }) + WHAT_NEXT
}
