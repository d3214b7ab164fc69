/** One entry of a profile's `tools:`. */
import { isAbsolute, resolve } from 'node:path'
import * as v from 'valibot'
import {
  choice,
  duration,
  flag,
  integer,
  list,
  must,
  optional,
  scalar,
  section,
  text,
} from '../../base/profile/fields.ts'
import { MINUTE } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { argumentField } from './arguments.ts'
import { texts } from './config-texts.ts'

const KIB = 1024

export const nameField = v.pipe(
  v.string(),
  must(name => /^[a-z][\w-]{0,39}$/.test(name), 'BAD_ID', texts.badName),
)

/** A path must be absolute, since a service's working folder is not the profile's folder. */
const wholePath = scalar('a path', value => {
  if (isAbsolute(value) && !/\p{Cc}/u.test(value)) return resolve(value)
  throw new HerculesError('BAD_PATH', texts.relativePath)
})

const caller = scalar('a caller', value => {
  if (/^(owner|(peer|hub|key):[\p{L}\d_-]{1,64})$/iu.test(value)) return value.toLowerCase()
  throw new HerculesError('BAD_ID', texts.badCaller)
})

const headerName = v.pipe(
  v.string(),
  must(name => /^[\w-]{1,64}$/.test(name), 'BAD_HEADER', texts.badHeaderName),
  must(
    name => !['host', 'connection', 'content-length', 'transfer-encoding', 'upgrade'].includes(name),
    'BAD_HEADER',
    texts.ownHeader,
  ),
)

const headerValue = v.pipe(
  scalar('a text', value => {
    if (/^[\x20-\x7e]{1,4096}$/.test(value)) return value
    throw new HerculesError('BAD_HEADER', texts.badHeaderValue)
  }),
  v.metadata({ secret: true }),
)

const jsonText = v.pipe(
  v.unknown(),
  must(body => typeof body === 'string', 'BAD_BODY', texts.unquotedBody),
  v.string(),
  must(body => body.length <= 8 * KIB, 'BAD_BODY', texts.longBody),
)

const common = {
  description: text({ maxLength: 500 }),
  callers: optional(list(caller), []),
  byModel: optional(choice(['allow', 'confirm', 'deny'])),
  maxBytes: optional(integer({ min: 1, max: KIB * KIB }), 256 * KIB),
}

const callable = {
  arguments: optional(v.record(nameField, argumentField), {}),
  timeout: optional(duration({ max: 2 * MINUTE }), '10s'),
}

const http = section({
  kind: v.literal('http'),
  ...common,
  ...callable,
  url: text({ maxLength: 2000 }),
  method: optional(choice(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']), 'GET'),
  headers: optional(v.record(headerName, headerValue), {}),
  body: optional(jsonText),
  changes: optional(flag()),
  private: optional(flag(), false),
})

const file = section({
  kind: v.literal('file'),
  ...common,
  does: optional(choice(['read', 'list', 'write', 'append']), 'read'),
  folder: wholePath,
  file: optional(text()),
  private: optional(flag(), true),
})

const command = section({
  kind: v.literal('command'),
  ...common,
  ...callable,
  program: wholePath,
  args: optional(list(text({ maxLength: 2000 })), []),
  folder: optional(wholePath),
  success: optional(list(integer({ min: 0, max: 255 })), [0]),
  changes: optional(flag(), false),
  private: optional(flag(), true),
})

export const declarationField = v.variant('kind', [http, file, command])

export type HttpDeclaration = v.InferOutput<typeof http>
export type FileDeclaration = v.InferOutput<typeof file>
export type CommandDeclaration = v.InferOutput<typeof command>
export type Declaration = v.InferOutput<typeof declarationField>

export function changesAnything(tool: Declaration): boolean {
  if (tool.kind === 'file') return tool.does === 'write' || tool.does === 'append'
  return tool.kind === 'http' ? (tool.changes ?? tool.method !== 'GET') : tool.changes
}
