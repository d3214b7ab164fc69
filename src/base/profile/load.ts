/** Loads a profile, or reports everything that is wrong with it. It touches no hardware. */
import { resolve } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { readAgent, readBoard } from './agent.ts'
import { checkClaims } from './claims.ts'
import { readDevices } from './devices.ts'
import type { DriverShape } from './driver-shape.ts'
import { DriverFinder, type DriverSources } from './drivers.ts'
import type { Environment } from './environment.ts'
import { readChain, type ReadFile } from './extends.ts'
import { knownKeys, type Nodes } from './keys.ts'
import { checkNames } from './names.ts'
import { Problems } from './problems.ts'
import type { BaseProfile } from './profile.ts'
import { readSection } from './read-section.ts'
import type { Section } from './section.ts'
import { present } from './show.ts'
import type { Entry, MapNode } from './tree.ts'

const OWN_KEYS = ['extends', 'drivers', 'agent', 'board', 'devices']

type Sections = Record<string, Section<unknown>>

export interface LoadOptions<D extends DriverShape, S extends Sections> extends DriverSources<D> {
  readonly sections: S
  readonly env: Environment
  /** By default the files are read from the disk. */
  readonly read?: ReadFile | undefined
}

export interface LoadedProfile<D extends DriverShape, S extends Sections> {
  readonly profile: BaseProfile & {
    readonly [K in keyof S]: S[K] extends Section<infer Config> ? Config : never
  }
  /** The drivers that the profile's devices use, by name. */
  readonly drivers: ReadonlyMap<string, D>
  /** Absolute paths: the profile, then each one that it extends. */
  readonly files: readonly string[]
  /** What `check --json` prints. */
  readonly resolved: unknown
}

/** Throws a `ProfileError`. */
export async function loadProfile<D extends DriverShape, S extends Sections>(
  nameOrPath: string,
  options: LoadOptions<D, S>,
): Promise<LoadedProfile<D, S>> {
  const chain = await readChain(nameOrPath, options.env, options.read)
  const files = chain.map(({ at }) => at.file)
  const problems = new Problems(files)
  const nodes = topLevel(chain, Object.keys(options.sections), problems)

  const { agent, shown: shownAgent } = readAgent(nodes.get('agent'), problems)
  const { board, console } = readBoard(nodes.get('board'), problems)
  const drivers = new DriverFinder(options, problems)
  await drivers.importFor(chain)
  const devices = await readDevices(nodes.get('devices'), drivers, problems)
  const base: BaseProfile = { agent, board, sensors: devices.sensors, outputs: devices.outputs }
  checkClaims(devices.all, console, problems)
  checkNames(base, problems)

  const profile: Record<string, unknown> = { ...base }
  const resolved: Record<string, unknown> = {
    agent: shownAgent,
    board: { ...board, console },
    devices: devices.shown,
  }
  const surroundings = { profile: base, doubtful: devices.doubtful }
  for (const [key, section] of Object.entries(options.sections)) {
    // A running agent's timers get their turn between the parts of a large profile.
    if (nodes.has(key)) await nextTurn()
    const read = readSection(key, section, nodes.get(key), surroundings, problems)
    profile[key] = read.config
    resolved[key] = read.shown
  }
  problems.throwIfAny()
  return {
    profile: profile as LoadedProfile<D, S>['profile'],
    drivers: drivers.used,
    files: files.map(file => resolve(file)),
    resolved: present(resolved),
  }
}

function topLevel(chain: readonly MapNode[], sections: readonly string[], problems: Problems): Nodes {
  // As in Compose files, a key that starts with x- is a place to keep anchors.
  const isRead = ({ key }: Entry): boolean => !/^x-/i.test(key)
  const layers = chain.toReversed().flatMap(profile => profile.layers.map(layer => layer.filter(isRead)))
  const root: MapNode = { kind: 'map', at: problems.placeOf([]), layers }
  return knownKeys(root, [...OWN_KEYS, ...sections], [], problems)
}
