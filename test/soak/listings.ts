/** Reads back what an agent holds, and what the hub holds for it. */
import type { Machine } from './machine.ts'
import type { Listing } from './record.ts'

const LONGEST_LIST = 1000
const TRIES = 3

async function read(machine: Machine, path: string, tries = TRIES) {
  const answer = await machine.call('GET', path)
  if (answer?.status === 200) return answer.body
  // A kept connection can be closed just as it is used again.
  if (!answer && tries > 1) return read(machine, path, tries - 1)
  throw new Error(`${machine.id} did not answer GET ${path}: ${JSON.stringify(answer)}`)
}

function whole<T>(what: string, list: T[]) {
  if (list.length < LONGEST_LIST) return list
  throw new Error(`There are more ${what} than the API lists, so they cannot be judged.`)
}

/** `base` is `/api` on an agent, and `/api/fleet/ID` on the hub. */
export async function listingOf(machine: Machine, base: string, outputs: string[]): Promise<Listing> {
  const { alerts, past } = await read(machine, `${base}/alerts?limit=${LONGEST_LIST}`)
  const listing = { alerts: [...alerts, ...whole('alerts', past)], actions: [], samples: [], gaps: [] }
  for (const output of outputs) {
    const { actions } = await read(machine, `${base}/actions?limit=${LONGEST_LIST}&output=${output}`)
    listing.actions.push(...whole(`actions of the ${output}`, actions))
  }
  for (let path = `${base}/history/temp`; path;) {
    const { samples, gaps, next } = await read(machine, path)
    listing.samples.push(...samples)
    listing.gaps.push(...gaps)
    path = next?.slice(next.indexOf('/api/'))
  }
  return listing
}

export async function factsOf(agent: Machine) {
  return (await read(agent, '/api/facts?limit=10000')).facts
}
