import { statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { writeWholeFile } from '../../base/whole-file.ts'
import { readTextFile } from '../../base/text-file.ts'
import { asJson, type Bundle, bundleOf, MAX_BUNDLE_BYTES, readBundle } from './bundle.ts'
import { readFolder } from './folder.ts'
import { JsonFile } from './json-file.ts'
import type { TestResult } from './run-tests.ts'
import type { SkillDetails, SkillView } from './views.ts'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { remote, REMOTE_OPTIONS } from '../../cli/client.ts'
import { printJson, table, usageError } from '../../cli/terminal.ts'

const SKILLS = '/api/skills'

const OPTIONS = {
  ...REMOTE_OPTIONS,
  prompt: flag,
  replace: flag,
  out: text,
  device: { ...text, multiple: true },
} as const

/** The limit leaves room for a bundle that PowerShell saved in UTF-16, with escapes. */
const MAX_FILE_BYTES = 8 * MAX_BUNDLE_BYTES

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, OPTIONS, 3)
  const [verb = 'list', name, version] = positionals
  const extra = positionals[verb === 'list' ? 1 : verb === 'rollback' ? 3 : 2]
  if (extra !== undefined) throw usageError(`"${extra}" is one argument too many.`)
  const { call, show } = remote(values)
  const named = (path = ''): string => `${SKILLS}/${encodeURIComponent(required(name, 'NAME'))}${path}`
  const { out, prompt, replace } = values
  switch (verb) {
    case 'list':
      return show(await call<{ skills: SkillView[] }>('GET', SKILLS), ({ skills }) => listed(skills))
    case 'show':
      return show(await call<SkillDetails>('GET', named()), shown)
    case 'new': {
      const skill = await call<SkillDetails>('POST', SKILLS, { name: required(name, 'NAME'), prompt })
      return show(skill, () => `${inForce(skill)}\nEdit it in ${skill.folder}`)
    }
    case 'test': {
      const reply = await call<{ passed: boolean; tests: WordedResult[] }>('POST', named('/test'))
      show(reply, ({ tests }) => tests.map(tested).join('\n'))
      return reply.passed ? 0 : 1
    }
    case 'export': {
      const bundle = await call<Bundle>('GET', named('/export'))
      if (out === undefined) return printJson(bundle)
      await writeWholeFile(out, 0o644, draft => writeFile(draft, asJson(bundle)))
      return show({ file: out }, () => `Wrote ${bundle.name}, version ${bundle.version}, to ${out}`)
    }
    case 'import': {
      const body = { ...bundleAt(required(name, 'FILE')), devices: choicesIn(values.device ?? []), replace }
      return show(await call<SkillDetails>('POST', `${SKILLS}/import`, body), inForce)
    }
    case 'rollback':
      return show(
        await call<SkillDetails>('POST', named('/rollback'), { version: versionOf(version) }),
        inForce,
      )
    case 'remove':
      return show(await call('DELETE', named()), () => `${name} is removed.`)
    default:
      throw usageError(`There is no "skills ${verb}".`)
  }
}

function bundleAt(path: string): Bundle {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  if (isFolder) return bundleOf(basename(resolve(path)), 1, readFolder(resolve(path)))
  return readBundle(new JsonFile(path, readTextFile(path, { maxBytes: MAX_FILE_BYTES })).parse())
}

function choicesIn(given: readonly string[]): Record<string, string> {
  const pairs = given.map(choice => {
    const [, need, id] = /^([^=]+)=(.+)$/.exec(choice) ?? []
    if (need && id) return [need, id] as const
    throw usageError(`--device ${choice} is not a choice. Write it as pump=north-pump.`)
  })
  return Object.fromEntries(pairs)
}

function versionOf(given: string | undefined): number | undefined {
  if (given === undefined) return undefined
  if (/^[1-9]\d{0,6}$/.test(given)) return Number(given)
  throw usageError(`"${given}" is not a version. Give a number that \`skills show\` lists.`)
}

function listed(skills: readonly SkillView[]): string {
  if (skills.length === 0) return 'There are no skill packages. `hercules-edge skills new NAME` makes one.'
  const rows = skills.map(it => [it.name, it.inForce ? `v${it.version}` : 'off', it.description ?? ''])
  return [
    table(rows),
    ...skills.flatMap(({ name, problem }) => (problem ? `\n${name}: ${problem}` : [])),
  ].join('\n')
}

function shown(skill: SkillDetails): string {
  const { description, problem, folder, imported, versions, files } = skill
  const lines = [
    skill.inForce ? inForce(skill) : `${skill.name} does not run.`,
    description,
    problem && `Problem: ${problem}`,
    `Folder: ${folder}${imported ? ' (imported)' : ''}`,
    ...versions.map(({ version, at }) => `Version ${version}: ${at}`),
    ...Object.entries(files).map(([file, content]) => `\n${file}\n${content.trimEnd()}`),
  ]
  return lines.filter(Boolean).join('\n')
}

function inForce({ name, version, switchesOutputs, triggers = [], devices }: SkillDetails): string {
  return [
    `${name}, version ${version}, is in force.${switchesOutputs ? ' It switches outputs.' : ''}`,
    ...triggers.map(trigger => `  Say: ${trigger}`),
    ...Object.entries(devices).map(([need, id]) => `  {${need}} is ${id}`),
  ].join('\n')
}

type WordedResult = TestResult & { readonly problem?: string }

function tested({ say, problem }: WordedResult): string {
  return problem === undefined ? `ok    ${say}` : `FAIL  ${say}\n      ${problem}`
}
