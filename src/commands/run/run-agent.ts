import { Keeper } from '../../hardware/keeper/keeper.ts'
import { codeOf } from '../../base/errors.ts'
import { outputLog } from '../../base/log.ts'
import { systemClock } from '../../base/system-clock.ts'
import { Supervisor, UNSUPERVISED } from './supervisor.ts'
import { AgentRuntime } from '../../host/agent-runtime.ts'
import { claimFolder, type RunOptions, serviceEnvironment, startFields, stopRequested } from './service.ts'
import { createWorld, openBoard } from '../../hardware/hardware.ts'
import { readLastProfile, saveLastProfile } from '../../base/last-profile.ts'
import type { Online } from '../../host/online.ts'
import type { Loaded } from '../../host/profile.ts'
import { ProfileSource } from './profile-source.ts'
import { Reloader } from './reloader.ts'
import { lastPlan, type SafePlan, safeState, wiringOf } from '../safe-state.ts'
import { loadSecrets, retrySecrets } from '../../access/secrets.ts'
import { startAll, type Teardown } from '../../host/teardown.ts'
import { texts } from '../../host/texts.ts'
import { dataFolder } from '../../access/data-folder.ts'
import { AGENT_PORT } from '../../base/protocol/manifest.ts'
import { flag, hostOf, parse, portOf, text } from '../../cli/arguments.ts'

export interface RunningAgent extends Online {
  readonly runtime: AgentRuntime
  reload(): Promise<void>
  stop(): Promise<void>
}

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { simulate: flag, host: text, port: text, data: text }, 1)
  const [profile = 'empty'] = positionals
  const { simulate } = values
  const env = serviceEnvironment()
  const [host, port] = [hostOf(values.host), portOf(values.port, AGENT_PORT)]
  const folder = dataFolder(values.data, simulate, env)
  const log = outputLog()
  const stopped = stopRequested()
  let running: RunningAgent | undefined = undefined
  // A failed reload has already been logged and raised as an alert.
  process.on('SIGHUP', () => void running?.reload().catch(() => {}))

  running = await runAgent({ profile, simulate, host, port, folder, env, log })
  const { agent, profile: adopted } = running.runtime
  const message = `${adopted.agent.name} is running${simulate ? ' on a simulated board' : ''}`
  log.info(message, { url: running.url, agentId: agent.id, ...startFields({ folder, env }) })
  await stopped
  await running.stop()
  log.info('Stopped, with every output safe')
  return 0
}

/**
 * Starts an agent on this machine's clock and network. It fails only with no profile to run, or no data folder or
 * database that it may use, and then before any rule has run. All that follows the rules is retried instead.
 */
export function runAgent(options: RunOptions): Promise<RunningAgent> {
  return startAll(teardown => start(options, teardown))
}

async function start(options: RunOptions, teardown: Teardown): Promise<RunningAgent> {
  const { simulate, host, folder, env, log } = options
  const source = new ProfileSource(options)
  const { loaded, refusal } = await source.loadAtStart()
  const { agent: config, board: boardConfig } = loaded.profile
  await openFolder(options, teardown)
  const clock = systemClock(config)
  const supervisor = await Supervisor.of(env, clock)
  const supervised = supervisor.watching
  const remember = (agentId: string, adopted: Loaded, last?: SafePlan): void =>
    saveLastProfile(folder, agentId, { ...adopted.profile, ...wiringOf(adopted, last), supervised }, log)
  const before = readLastProfile(folder)
  const secrets = loadSecrets(folder, env, before?.agentId)
  const held = refusal?.held ?? []
  const outputs = loaded.profile.outputs.filter(({ id }) => !held.includes(id))
  const wired = { ...loaded, profile: { ...loaded.profile, outputs } }
  // The wiring is saved before any line is claimed, so that a failed start cannot restore the old levels.
  remember(before?.agentId ?? '', wired, refusal ? undefined : await lastPlan(before))
  const board = await openBoard(boardConfig, simulate, folder)
  const world = simulate ? await createWorld(clock, config.timezone) : undefined
  const runtime = await AgentRuntime.start({
    loaded,
    held,
    hardware: { board, world },
    keeper: new Keeper(clock),
    secrets,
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
  supervisor.guarding()
  teardown.add(() => supervisor.stopFeeding())

  const onAdopted = (adopted: Loaded): void => {
    remember(runtime.agent.id, adopted)
    if (!simulate && !supervised && adopted.profile.outputs.length > 0) log.warn(UNSUPERVISED)
  }
  onAdopted(wired)
  await source.keep(loaded, runtime.starter)
  const reloader = new Reloader({ runtime, source, refusal, onAdopted })
  const reload = (): Promise<void> => reloader.reload()
  teardown.add(() => reloader.stop())
  reloader.watch()
  await retrySecrets({ secrets, folder, env }, runtime.access, runtime.starter)

  let online: Online | undefined
  await runtime.starter.start({
    name: 'network',
    loss: texts.noNetworkCode,
    async start() {
      // The servers load only now, so that outputs are safe and rules run before the network is touched.
      const [{ agentServer }, { goOnline }] = await Promise.all([
        import('../../host/servers.ts'),
        import('../../host/online.ts'),
      ])
      online = await goOnline(
        runtime,
        () => agentServer(runtime, { reload, folder, env }),
        { host, port: options.port },
        teardown,
      )
    },
  })
  supervisor.ready()
  return {
    runtime,
    reload,
    get url() {
      return online?.url
    },
    async stop() {
      // Control halts first, so that outputs go safe without waiting for the network to shut down.
      runtime.control.halt()
      supervisor.stopping()
      await runtime.starter.stop()
      await teardown.run()
    },
  }
}

/** Claims the data folder. If that fails, it still makes safe any output that the last run left on. */
async function openFolder(options: RunOptions, teardown: Teardown): Promise<void> {
  try {
    teardown.add(claimFolder(options.folder))
  } catch (error) {
    const anotherAgentRuns = codeOf(error) === 'DATA_IN_USE'
    // A failure here is ignored: the folder's error is the one to report, and probably caused this one.
    if (!anotherAgentRuns) await safeState(options).catch(() => {})
    throw error
  }
}
