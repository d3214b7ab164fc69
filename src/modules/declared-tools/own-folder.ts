import { realpath, stat } from 'node:fs/promises'
import { delimiter, dirname, isAbsolute } from 'node:path'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { packagePath } from '../../base/package.ts'
import type { Surroundings } from './runner.ts'
import { texts } from './texts.ts'
import type { Message } from '../../base/messages.ts'

/** These are off limits: /sys can switch a pin past the guard, and the rest hold passwords and sockets. */
const SYSTEM = ['/boot', '/dev', '/etc', '/proc', '/run', '/sys'].map(path => ({ path, what: path }))

export function unusable(message: Message): HerculesError {
  return new HerculesError('TOOL_UNUSABLE', message)
}

/** Returns the real path of a tool's folder. Throws if it holds or lies in anything that is off limits. */
export async function ownFolder(folder: string, surroundings: Surroundings): Promise<string> {
  const real = await realpath(`${folder}/`).catch((error: unknown) => {
    throw unusable(texts.folderClosed({ code: String(codeOf(error)) }))
  })
  const own = await lineageOf(real)
  for (const { path, what } of forbidden(surroundings)) {
    const target = await realpath(path).catch(() => undefined)
    if (target === undefined) continue
    // The path as written is checked too, since whoever can replace a link in it decides what is read.
    const other = [...(await lineageOf(target)), ...(await lineageOf(path))]
    if (other.some(id => id === own[0]) || own.some(id => id === other[0]))
      throw unusable(texts.overlaps({ what }))
  }
  return real
}

/** The search path is off limits too, since a tool that could write there could replace bubblewrap. */
function forbidden({ offLimits, searchPath }: Surroundings): ReturnType<Surroundings['offLimits']> {
  const programs = searchPath
    .split(delimiter)
    .filter(isAbsolute)
    .map(path => ({ path, what: texts.onPath }))
  return [...offLimits(), { path: packagePath(''), what: texts.agentsCode }, ...SYSTEM, ...programs]
}

/** Identifies `path` and each folder above it by inode, which letter case and bind mounts cannot disguise. */
async function lineageOf(path: string): Promise<string[]> {
  const { dev, ino } = await stat(path, { bigint: true })
  return [`${dev}:${ino}`, ...(dirname(path) === path ? [] : await lineageOf(dirname(path)))]
}
