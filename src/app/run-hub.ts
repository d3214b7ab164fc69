import { listen } from '../gateways/http/listener.ts'
import { HerculesError } from '../runtime/errors.ts'
import { systemClock } from '../runtime/system-clock.ts'
import { Supervisor } from '../system/supervisor.ts'
import { claimFolder } from './claim-folder.ts'
import { HubRuntime } from './hub-runtime.ts'
import { saveLastProfile } from './last-profile.ts'
import { loadAgentProfile } from './profile.ts'
import type { RunOptions } from './run.ts'
import { loadSecrets } from './secrets.ts'
import { startAll } from './teardown.ts'

export interface RunningHub {
  readonly runtime: HubRuntime
  readonly url: string
  readonly ownerKey: string
  stop(): Promise<void>
}

/** Starts a hub on this machine's clock and network. */
export function runHub({
  profile: name,
  host,
  port,
  folder,
  env,
  log,
}: Omit<RunOptions, 'simulate'>): Promise<RunningHub> {
  return startAll(async teardown => {
    const { profile } = await loadAgentProfile(name, env)
    if (profile.sensors.length + profile.outputs.length > 0) {
      throw new HerculesError(
        'INVALID_PROFILE',
        `${name} has devices, and a hub drives none. Run it with "run", and give the hub a profile of its own.`,
      )
    }
    teardown.add(claimFolder(folder))
    const secrets = loadSecrets(folder, env)
    const clock = systemClock(profile.agent)
    const supervisor = await Supervisor.of(env, clock)
    const runtime = await HubRuntime.start({
      profile,
      secrets,
      folder,
      clock,
      log,
      env,
    })
    teardown.add(() => runtime.stop())
    const { hub, mesh } = runtime
    saveLastProfile(folder, hub.id, profile, log)
    const listener = await listen(await runtime.createServer(), mesh.credentials, { host, port })
    teardown.add(() => listener.close())
    await mesh.join({ host, port: listener.port })
    mesh.advertise(hub.ping.rev)
    for (const feature of runtime.features) await feature.start?.()
    supervisor.ready()
    teardown.add(() => supervisor.stopping())
    return { runtime, url: listener.url, ownerKey: secrets.ownerKey, stop: () => teardown.run() }
  })
}
