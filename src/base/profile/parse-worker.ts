/** The thread that `parseAside` starts. */
import { parentPort, workerData } from 'node:worker_threads'
import { type Problem, ProfileError } from './problems.ts'
import type { MapNode } from './tree.ts'
import { parseProfile } from './yaml-tree.ts'

export type Parsed = { readonly tree: MapNode } | { readonly problems: readonly Problem[] }

function parse(): Parsed {
  try {
    return { tree: parseProfile(...(workerData as Parameters<typeof parseProfile>)) }
  } catch (error) {
    if (error instanceof ProfileError) return { problems: error.problems }
    throw error
  }
}

parentPort?.postMessage(parse(), [])
