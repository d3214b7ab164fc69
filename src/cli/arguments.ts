import { isIP } from 'node:net'
import { parseArgs, type ParseArgsConfig } from 'node:util'
import { parseDuration } from '../base/duration.ts'
import { codeOf, messageOf } from '../base/errors.ts'
import { nearest } from '../base/nearest.ts'
import { usageError } from './terminal.ts'

type Options = NonNullable<ParseArgsConfig['options']>
export type Parsed<Given extends Options> = ReturnType<
  typeof parseArgs<{ options: Given; allowPositionals: true }>
>

export const text = { type: 'string' } as const
export const flag = { type: 'boolean', default: false } as const

/** `most` is how many plain arguments the command takes. */
export function parse<const Given extends Options>(
  args: string[],
  options: Given,
  most: number,
): Parsed<Given> {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true })
    const extra = parsed.positionals[most]
    if (extra !== undefined) throw new Error(`"${extra}" is one argument too many.`)
    return parsed
  } catch (error) {
    if (codeOf(error) !== 'ERR_PARSE_ARGS_UNKNOWN_OPTION') throw usageError(messageOf(error))
    const given = /'(-[^']*)'/.exec(messageOf(error))?.[1] ?? ''
    const near = nearest(given.replace(/^-+/, ''), Object.keys(options))
    throw usageError(`There is no option ${given}.${near ? ` Did you mean --${near}?` : ''}`)
  }
}

export function required(value: string | undefined, name: string): string {
  if (value === undefined) throw usageError(`${name} is missing.`)
  return value
}

export function portOf(value: string | undefined, fallback: number): number {
  if (value === undefined) return fallback
  if (/^\d{1,5}$/.test(value) && Number(value) <= 65_535) return Number(value)
  throw usageError(`--port ${value} is not a port. Give a number from 1 to 65535, or 0 for any free one.`)
}

/** Reads `--host`. The default is every interface. */
export function hostOf(value = '::'): string {
  if (value === 'localhost') return '127.0.0.1'
  if (isIP(value)) return value
  throw usageError(`--host ${value} is not an IP address. Give one of this machine's, such as 127.0.0.1.`)
}

export function durationOf(value: string, name: string): number {
  try {
    return parseDuration(value)
  } catch (error) {
    throw usageError(`${name}: ${messageOf(error)}`)
  }
}
