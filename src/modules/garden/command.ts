/** `garden METHOD [ARGUMENT]... [--name VALUE]...`, derived from the methods' own schemas. */
import * as v from 'valibot'
import { stringify } from 'yaml'
import { MAX_LESSON_LENGTH } from './protocol/item.ts'
import { BASE_METHODS, HUB_METHODS, type Method } from './protocol/methods.ts'
import { MAX_RESPONSE_BYTES, readResponse, writeRequest } from './protocol/proxy-markdown.ts'
import { type Answer, proxyRequestSchema } from './protocol/proxy.ts'
import { AGENT_PORT, HUB_PORT } from '../../base/protocol/manifest.ts'
import { validate } from '../../base/protocol/validate.ts'
import { nearest } from '../../base/nearest.ts'
import { readTextFile } from '../../base/text-file.ts'
import { flag, parse, text } from '../../cli/arguments.ts'
import { Client, REMOTE_OPTIONS } from '../../cli/client.ts'
import { print, printJson, table, usageError } from '../../cli/terminal.ts'

const MAX_FILE_BYTES = 8 * MAX_LESSON_LENGTH

const FILE = v.strictObject({ file: v.string() })

type Verb = Pick<Method, 'summary' | 'input'>

/** The last two work on the files of a request folder, and call nobody. */
const METHODS: Readonly<Record<string, Verb>> = {
  ...BASE_METHODS,
  ...HUB_METHODS,
  write_request: { summary: 'Print a proxy request as Markdown', input: proxyRequestSchema },
  read_response: { summary: 'Read a proxy response from Markdown', input: FILE },
}

const readFile = (path: string): string => readTextFile(path, { maxBytes: MAX_FILE_BYTES })
const responseIn = (path: string): Answer =>
  readResponse(readTextFile(path, { maxBytes: MAX_RESPONSE_BYTES }))
const names = (typed: string): string[] => typed.split(/[,\s]+/).filter(Boolean)

function yesOrNo(typed: string): boolean {
  if (/^(yes|no|true|false)$/i.test(typed)) return /^[yt]/i.test(typed)
  throw usageError(`Write yes or no, not "${typed}".`)
}

/** The arguments that are not plain text. */
const READERS: Readonly<Record<string, (typed: string) => unknown>> = {
  lesson: readFile,
  proposal: path => ({ lesson: readFile(path) }),
  friends: names,
  target: typed => (typed.includes(',') ? names(typed) : typed),
  limit: Number,
  public_only: yesOrNo,
  safe_to_import: yesOrNo,
  requires_approval: yesOrNo,
}

export async function main([typed, ...args]: string[]): Promise<number> {
  if (typed === undefined)
    return print(
      table(Object.entries(METHODS).map(([name, method]) => [usageOf(name, method), method.summary])),
    )
  const [name, method] = methodNamed(typed)
  const [plain, all] = [plainArguments(method), Object.keys(method.input.entries)]
  const options = Object.fromEntries(all.map(key => [dashed(key), text]))
  const { values, positionals } = parse(args, { ...options, ...REMOTE_OPTIONS, hub: flag }, plain.length)

  const given = all.flatMap(key => {
    const option: unknown = Reflect.get(values, dashed(key))
    const value = typeof option === 'string' ? option : positionals[plain.indexOf(key)]
    if (value === undefined && isRequired(method, key))
      throw usageError(`Write: garden ${usageOf(name, method)}`)
    return value === undefined ? [] : [[key, READERS[key]?.(value) ?? value] as const]
  })
  const params = Object.fromEntries(given)
  if (name === 'write_request') return print(writeRequest(validate(proxyRequestSchema, params)).trimEnd())
  if (name === 'read_response') return show(responseIn(validate(FILE, params).file), values.json)

  const side = Object.hasOwn(HUB_METHODS, name) ? 'hub' : 'base'
  if (values.hub && side === 'base')
    throw usageError(`${dashed(name)} is a method of an agent. Leave out --hub.`)
  const client = await Client.connect(values, values.hub ? HUB_PORT : AGENT_PORT)
  return show(await client.call('POST', `/api/${side}/${name}`, params), values.json)
}

function show(result: Record<string, unknown>, json: boolean): number {
  if (json) printJson(result)
  else print(typeof result.lesson === 'string' ? result.lesson.trimEnd() : stringify(result).trimEnd())
  return result.status === 'refused' || result.status === 'no-answer' ? 1 : 0
}

/** Finds a method by its name, with - or _, or by a unique prefix such as `search` or `accept`. */
function methodNamed(typed: string): [string, Verb] {
  const wanted = typed.replaceAll('-', '_')
  const fitting = Object.entries(METHODS).filter(([name]) => `${name}_`.startsWith(`${wanted}_`))
  if (fitting[0] && fitting.length === 1) return fitting[0]
  const near =
    fitting.length > 0 ? fitting.map(([name]) => name).join(' or ') : nearest(wanted, Object.keys(METHODS))
  const fix = near ? `Did you mean ${dashed(near)}?` : 'With no arguments, garden lists them.'
  throw usageError(`There is no garden method "${typed}". ${fix}`)
}

/** Lists the positional arguments: the required ones, and the words of a search. */
function plainArguments(method: Verb): string[] {
  return Object.keys(method.input.entries).filter(key => key === 'query' || isRequired(method, key))
}

function isRequired({ input }: Verb, key: string): boolean {
  return input.entries[key]?.type !== 'optional'
}

function usageOf(name: string, method: Verb): string {
  const shown = plainArguments(method).map(key => {
    const word = key === 'lesson' || key === 'proposal' ? 'FILE' : key.toUpperCase()
    return isRequired(method, key) ? word : `[${word}]`
  })
  return [dashed(name), ...shown].join(' ')
}

function dashed(name: string): string {
  return name.replaceAll('_', '-')
}
