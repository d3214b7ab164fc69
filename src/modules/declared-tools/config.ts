/** The profile's `tools:` section, and what can be wrong in it beyond single values. */
import { basename } from 'node:path'
import * as v from 'valibot'
import { declarations } from '../../assistant/toolsets/index.ts'
import { nearest } from '../../base/nearest.ts'
import type { Text } from '../../base/messages.ts'
import { optional } from '../../base/profile/fields.ts'
import { didYouMean } from '../../base/profile/keys.ts'
import type { NamedSection } from '../../base/profile/section.ts'
import { type Argument, schemaOf } from './arguments.ts'
import {
  changesAnything,
  type CommandDeclaration,
  type Declaration,
  declarationField,
  type FileDeclaration,
  type HttpDeclaration,
  nameField,
} from './declaration.ts'
import { isInside, isPlainPath } from './paths.ts'
import { fill, fillJson, namesIn, standIns } from './template.ts'
import { texts } from './config-texts.ts'

/** The number of tools is limited because each is described to the model in every request. */
const MAX_TOOLS = 32
const RUNS_ITS_ARGUMENTS = /^((ba|da|a|z|k|c|tc|fi)?sh|busybox|env|xargs|sudo)$/
/** Marks an argument's place in a filled template. */
const SPOT = '\0'

export type ToolsConfig = Readonly<Record<string, Declaration>>

type Path = readonly (string | number)[]
type Problem = readonly [path: Path, code: string, message: Text]

export const toolsSection: NamedSection<ToolsConfig> = {
  key: 'tools',
  schema: optional(v.record(nameField, declarationField), {}),
  check: tools =>
    Object.entries(tools).flatMap(([name, tool], index) =>
      [...nameProblems(name, index), ...problemsOf(tool), ...nestingProblems(tool, tools)].map(
        ([path, code, message]) => ({ path: ['tools', name, ...path], code, message }),
      ),
    ),
}

function* nameProblems(name: string, index: number): Generator<Problem> {
  if (declarations().some(({ names, reserved }) => names.includes(name) || reserved?.includes(name)))
    yield [[], 'NAME_TAKEN', texts.nameTaken]
  if (index === MAX_TOOLS) yield [[], 'TOO_COMPLEX', texts.manyTools({ most: MAX_TOOLS })]
}

function* problemsOf(tool: Declaration): Generator<Problem> {
  if (tool.byModel && !changesAnything(tool))
    yield [['byModel'], 'MISPLACED_KEY', texts.idleByModel({ file: tool.kind === 'file' })]
  if (tool.kind === 'http') yield* httpProblems(tool)
  else if (tool.kind === 'file') yield* fileProblems(tool)
  else yield* commandProblems(tool)
}

function* httpProblems({
  url,
  method,
  headers,
  body,
  arguments: declared,
}: HttpDeclaration): Generator<Problem> {
  const [origin] = /^https?:\/\/[^/?#]+/i.exec(url) ?? []
  if (origin && /[{}]/.test(origin)) {
    yield [['url'], 'BAD_URL', texts.argumentInHost]
  } else if (!origin || /[\s\\]/.test(url) || !URL.canParse(url)) {
    yield [['url'], 'BAD_URL', texts.badUrl]
  }
  if (body !== undefined && method === 'GET') {
    yield [['body'], 'BAD_BODY', texts.bodyInGet]
  } else if (body !== undefined && !isJson(fillJson(body, standIns(body, 'x')))) {
    yield [['body'], 'BAD_BODY', texts.notJson]
  }
  yield* argumentProblems(declared, [
    [['url'], url],
    [['body'], body ?? ''],
    ...Object.entries(headers).map(([name, value]) => [['headers', name], value] as const),
  ])
}

function* fileProblems({ file, does }: FileDeclaration): Generator<Problem> {
  if (file === undefined) return
  if (does === 'list') yield [['file'], 'MISPLACED_KEY', texts.fileInList]
  else if (!isPlainPath(file)) yield [['file'], 'BAD_PATH', texts.badFile]
}

function* commandProblems(tool: CommandDeclaration): Generator<Problem> {
  if (RUNS_ITS_ARGUMENTS.test(basename(tool.program))) yield [['program'], 'BAD_PROGRAM', texts.shell]
  if (tool.changes && tool.folder === undefined) yield [['changes'], 'MISSING_KEY', texts.noFolder]
  for (const [index, word] of tool.args.entries()) {
    const [beforeValue = ''] = fill(word, standIns(word, SPOT)).split('=')
    if (!/^[-+]/.test(beforeValue) || !beforeValue.includes(SPOT)) continue
    yield [['args', index], 'BAD_ARGUMENT', texts.argumentAsOption]
  }
  yield* argumentProblems(
    tool.arguments,
    tool.args.map((word, index) => [['args', index], word]),
  )
}

function* argumentProblems(
  declared: Readonly<Record<string, Argument>>,
  templates: readonly (readonly [Path, string])[],
): Generator<Problem> {
  const names = Object.keys(declared)
  const used = new Set<string | undefined>()
  for (const [path, template] of templates) {
    for (const name of new Set(namesIn(template))) {
      const near = names.includes(name) ? name : nearest(name, names)
      used.add(near)
      if (near === name) continue
      const fix = near ? didYouMean(near, []) : texts.declareIt({ name })
      yield [path, 'UNKNOWN_ARGUMENT', texts.noArgument({ name, fix })]
    }
  }
  for (const [name, argument] of Object.entries(declared)) {
    const path = ['arguments', name]
    if (!used.has(name)) yield [path, 'BAD_ARGUMENT', texts.unusedArgument({ name })]
    if ('min' in argument && argument.min > argument.max)
      yield [[...path, 'min'], 'BAD_LIMIT', texts.minAboveMax]
    else if ('choices' in argument && argument.choices.length === 0)
      yield [[...path, 'choices'], 'BAD_VALUE', texts.noChoices]
    else if (argument.default !== undefined && !v.is(schemaOf(argument), argument.default))
      yield [[...path, 'default'], 'BAD_VALUE', texts.badDefault]
  }
}

/** A tool must not be able to replace another tool's program or folder. */
function* nestingProblems(tool: Declaration, tools: ToolsConfig): Generator<Problem> {
  if (tool.kind === 'http') return
  for (const [name, writer] of Object.entries(tools)) {
    if (writer.kind === 'http' || writer.folder === undefined || !changesAnything(writer)) continue
    const message = texts.replaceable({ name, folder: writer.folder })
    if (tool.kind === 'command' && isInside(tool.program, writer.folder))
      yield [['program'], 'BAD_PROGRAM', message]
    if (writer.kind === 'command' && tool.folder !== undefined && isInside(tool.folder, writer.folder))
      yield [['folder'], 'BAD_PATH', message]
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
