import { once } from 'node:events'
import { packagePath } from '../package.ts'
import type { Environment } from './environment.ts'
import type { Parsed } from './parse-worker.ts'
import { ProfileError } from './problems.ts'
import type { MapNode } from './tree.ts'
import { parseProfile } from './yaml-tree.ts'

/** An ordinary profile is shorter than this, and is parsed in less time than a thread takes to start. */
const LONG_TEXT = 8000

/** As `parseProfile`, but a long text, which can take seconds, is parsed on a thread of its own. */
export async function parseAside(text: string, file: string, env: Environment): Promise<MapNode> {
  if (text.length < LONG_TEXT) return parseProfile(text, file, env)
  const { Worker } = await import('node:worker_threads')
  const options = {
    workerData: [text, file, { ...env }],
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
  }
  const worker = new Worker(packagePath('dist/parse-worker.js'), options)
  const [parsed] = (await once(worker, 'message')) as [Parsed]
  if ('problems' in parsed) throw new ProfileError(parsed.problems)
  return parsed.tree
}
