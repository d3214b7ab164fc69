import { createHash } from 'node:crypto'
import { providersFrom } from '../llm/config.ts'
import type { Environment } from '../profile/environment.ts'
import { MANIFEST_PATH } from '../protocol/manifest.ts'
import type { Log } from '../runtime/log.ts'
import { systemClock } from '../runtime/system-clock.ts'
import { lockFolder } from '../store/lock.ts'
import { AgentRuntime } from './agent-runtime.ts'
import { loadIdentity, loadOwnerKey, prepareFolder } from './data-folder.ts'
import { createWorld, openBoard } from './hardware.ts'
import { saveLastProfile } from './last-profile.ts'
import { type Loaded, loadAgentProfile } from './profile.ts'
import { Reloader } from './reloader.ts'
import { Teardown } from './teardown.ts'

export interface RunOptions {
  readonly profile: string
  readonly simulate: boolean
  readonly host: string
  readonly port: number
  readonly folder: string
  readonly env: Environment
  readonly log: Log
}

export interface RunningAgent {
  readonly runtime: AgentRuntime
  readonly url: string
  readonly ownerKey: string
  reload(): Promise<void>
  stop(): Promise<void>
}

/** Starts an agent on this machine's clock and network. If a step fails, those before it are undone. */
export async function runAgent(options: RunOptions): Promise<RunningAgent> {
  const teardown = new Teardown()
  try {
    return await start(options, teardown)
  } catch (error) {
    await teardown.run()
    throw error
  }
}

async function start(options: RunOptions, teardown: Teardown): Promise<RunningAgent> {
  const { simulate, host, folder, env, log } = options
  const load = async (): Promise<Loaded> => {
    const loaded = await loadAgentProfile(options.profile, env)
    // Wrong model variables are reported with the profile's problems, before any pin is touched.
    providersFrom(loaded.profile.llm, env)
    return loaded
  }
  const loaded = await load()
  const { agent: config, board: boardConfig } = loaded.profile
  prepareFolder(folder)
  teardown.add(lockFolder(folder))
  const [identity, ownerKey] = [loadIdentity(folder), loadOwnerKey(folder, env)]
  const clock = systemClock(config)
  const board = await openBoard(boardConfig, simulate, folder)
  const world = simulate ? await createWorld(clock, config.timezone) : undefined
  const runtime = await AgentRuntime.start({
    loaded,
    hardware: { board, world },
    identity,
    folder,
    clock,
    log,
    env,
  })
  const makeSafe = (): void => runtime.makeSafe()
  process.on('exit', makeSafe)
  teardown.add(async () => {
    await runtime.stop()
    process.off('exit', makeSafe)
  })

  // Loaded only now: the outputs are safe and the rules run before the network is touched.
  const [{ agentServer, listen }, { Mdns }] = await Promise.all([
    import('./agent-server.ts'),
    import('../mesh/mdns/mdns.ts'),
  ])
  const { agent } = runtime
  const mdns = new Mdns({ host, clock, log })
  const publish = ({ profile }: Loaded): void => {
    saveLastProfile(folder, agent.id, profile, log)
    const rev = createHash('sha256')
      .update(JSON.stringify(agent.manifest('')))
      .digest('hex')
      .slice(0, 12)
    mdns.advertise({ id: agent.id, role: 'agent', port, path: MANIFEST_PATH, rev })
  }
  const reloader = new Reloader({ runtime, load, onAdopted: publish })
  const reload = (): Promise<void> => reloader.reload()
  const server = agentServer(runtime, ownerKey, reload)
  teardown.add(() => Promise.all([server.close(), mdns.close(), reloader.stop()]))
  const { port, url } = await listen(server, host, options.port)
  publish(loaded)
  reloader.watch(loaded.files)
  const stop = (): Promise<void> => {
    // The pump does not wait for the goodbyes on the network.
    runtime.machinery.halt()
    return teardown.run()
  }
  return { runtime, url, ownerKey, reload, stop }
}
