import { join } from 'node:path'
import { AGENT_PORT, HUB_PORT } from '../../base/protocol/manifest.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { writeWhole } from '../../base/files.ts'
import { loadOwnerKey, OWNER_KEY_FILE, prepareFolder } from '../../access/data-folder.ts'
import { runHub, type RunningHub } from '../run/run-hub.ts'
import { runAgent, type RunningAgent } from '../run/run-agent.ts'
import { startAll } from '../../host/teardown.ts'
import type { RunOptions } from '../run/service.ts'

/** `port` is the greenhouse's. The others take any free one. */
type DemoOptions = Pick<RunOptions, 'folder' | 'port' | 'env' | 'log'>

type Listening<Running> = Running & { readonly url: string }

export interface Demo {
  readonly greenhouse: Listening<RunningAgent>
  readonly fridge: Listening<RunningAgent>
  readonly closet: Listening<RunningAgent>
  readonly hub: Listening<RunningHub>
  readonly ownerKey: string
  stop(): Promise<void>
}

/** Three simulated agents and a hub on loopback, with one owner key and a mesh key of their own. */
export function runDemo({ folder, port, env, log }: DemoOptions): Promise<Demo> {
  return startAll(async teardown => {
    prepareFolder(folder)
    const ownerKey = loadOwnerKey(folder, env)
    // The demo has its own mesh key, because simulated agents must not answer for real ones.
    const shared = {
      ...env,
      HERCULES_API_KEY: ownerKey,
      HERCULES_MESH_KEY: `the demo's mesh, ${loadOwnerKey(folder, {})}`,
    }
    const prepare = (id: string, base: string, wantedPort: number, hubUrl?: string): RunOptions => {
      const own = join(folder, id)
      const profile = join(own, 'profile.yaml')
      prepareFolder(own)
      if (!env.HERCULES_API_KEY?.trim()) writeWhole(join(own, OWNER_KEY_FILE), `${ownerKey}\n`)
      writeWhole(profile, profileText(id, base, hubUrl))
      return { profile, simulate: true, host: '127.0.0.1', port: wantedPort, folder: own, env: shared, log }
    }
    const hub = await listening(runHub, prepare('hub', 'hub', port === AGENT_PORT ? HUB_PORT : 0)).catch(
      (error: unknown) => {
        if (codeOf(error) !== 'CANNOT_LISTEN') throw error
        return listening(runHub, prepare('hub', 'hub', 0))
      },
    )
    teardown.add(() => hub.stop())
    const start = async (id: string, base: string, wantedPort: number): Promise<Listening<RunningAgent>> => {
      const running = await listening(runAgent, prepare(id, base, wantedPort, hub.url))
      teardown.add(() => running.stop())
      return running
    }
    const greenhouse = await start('greenhouse', 'greenhouse', port)
    const fridge = await start('fridge', 'cold-chain', 0)
    const closet = await start('closet', 'server-closet', 0)
    return { greenhouse, fridge, closet, hub, ownerKey, stop: () => teardown.run() }
  })
}

/** Starts a node, and fails if its port is taken. A service would wait, but a demo's user is watching. */
async function listening<Running extends RunningAgent | RunningHub>(
  run: (options: RunOptions) => Promise<Running>,
  options: RunOptions,
): Promise<Listening<Running>> {
  const running = await run(options)
  if (running.url !== undefined) return { ...running, url: running.url }
  await running.stop()
  const fix = 'Stop what uses that port, or choose another with --port.'
  throw new HerculesError('CANNOT_LISTEN', `Cannot listen on ${options.host}:${options.port}. ${fix}`)
}

function profileText(id: string, base: string, hubUrl: string | undefined): string {
  // The hub may read the agents' logs, so that its dashboard can show their traces and skills.
  const withHub = hubUrl ? [`hub: { url: "${hubUrl}" }`, 'access: { hubs: { all: { logs: yes } } }'] : []
  const lines = [`extends: ${base}`, `agent: { id: ${id} }`, ...withHub]
  return `# Written anew at each start of the demo.\n${lines.join('\n')}\n`
}
