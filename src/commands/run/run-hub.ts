import { HerculesError } from '../../base/errors.ts'
import { systemClock } from '../../base/system-clock.ts'
import { Supervisor } from './supervisor.ts'
import { claimFolder, type RunOptions, serviceEnvironment, startFields, stopRequested } from './service.ts'
import { HubRuntime } from '../../host/hub-runtime.ts'
import { readLastProfile, saveLastProfile } from '../../base/last-profile.ts'
import { hubServer } from '../../host/servers.ts'
import { goOnline, type Online } from '../../host/online.ts'
import type { Loaded } from '../../host/profile.ts'
import { ProfileSource, tellOfRefusal } from './profile-source.ts'
import { loadSecrets, retrySecrets } from '../../access/secrets.ts'
import { startAll } from '../../host/teardown.ts'
import { texts } from '../../host/texts.ts'
import { join, resolve } from 'node:path'
import { dataHome } from '../../access/data-folder.ts'
import { HUB_PORT } from '../../base/protocol/manifest.ts'
import { outputLog } from '../../base/log.ts'
import { hostOf, parse, portOf, text } from '../../cli/arguments.ts'

export interface RunningHub extends Online {
  readonly runtime: HubRuntime
  stop(): Promise<void>
}

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { host: text, port: text, data: text }, 1)
  const [profile = 'hub'] = positionals
  const env = serviceEnvironment()
  const [host, port] = [hostOf(values.host), portOf(values.port, HUB_PORT)]
  const folder = resolve(values.data ?? env.STATE_DIRECTORY ?? join(dataHome(env), 'hub'))
  const log = outputLog()
  const stopped = stopRequested()
  const running = await runHub({ profile, host, port, folder, env, log })
  const agentId = running.runtime.access.credentials.id
  log.info('The hub is running', { url: running.url, agentId, ...startFields({ folder, env }) })
  await stopped
  await running.stop()
  log.info('Stopped')
  return 0
}

/** Starts a hub on this machine's clock and network. As on an agent, a part that fails is retried. */
export function runHub(options: Omit<RunOptions, 'simulate'>): Promise<RunningHub> {
  const { host, port, folder, env, log } = options
  return startAll(async teardown => {
    const source = new ProfileSource({ ...options, check: loaded => refuseDevices(loaded, options.profile) })
    const { loaded, refusal } = await source.loadAtStart()
    const { profile } = loaded
    teardown.add(claimFolder(folder))
    const secrets = loadSecrets(folder, env, readLastProfile(folder)?.agentId)
    const clock = systemClock(profile.agent)
    const supervisor = await Supervisor.of(env, clock)
    const runtime = await HubRuntime.start({ loaded, secrets, folder, clock, log, env })
    teardown.add(() => runtime.stop())
    const { access, starter } = runtime
    saveLastProfile(folder, access.credentials.id, profile, log)
    await source.keep(loaded, starter)
    tellOfRefusal(runtime.records.notices, refusal, texts.mendHub)
    await retrySecrets({ secrets, folder, env }, access, starter)
    const online = await goOnline(
      runtime,
      () => hubServer(runtime, { folder, env }),
      { host, port },
      teardown,
    )
    supervisor.ready()
    return {
      runtime,
      get url() {
        return online.url
      },
      async stop() {
        supervisor.stopping()
        await starter.stop()
        await teardown.run()
      },
    }
  })
}

function refuseDevices({ profile }: Loaded, name: string): void {
  if (profile.sensors.length + profile.outputs.length === 0) return
  throw new HerculesError(
    'INVALID_PROFILE',
    `${name} has devices, and a hub drives none. Run it with "run", and give the hub a profile of its own.`,
  )
}
