import { dataFolder } from '../../access/data-folder.ts'
import { runAgent, type RunningAgent } from './run-agent.ts'
import { AGENT_PORT } from '../../base/protocol/manifest.ts'
import { outputLog } from '../../base/log.ts'
import { flag, hostOf, parse, portOf, text } from '../../cli/arguments.ts'
import { serviceEnvironment } from '../../cli/service-environment.ts'
import { stopRequested } from '../../cli/signals.ts'
import { reportStart } from './report-start.ts'

export async function main(args: string[]): Promise<number> {
  const {
    values,
    positionals: [profile = 'empty'],
  } = parse(args, { simulate: flag, host: text, port: text, data: text }, 1)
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
  const {
    agent,
    profile: {
      agent: { name },
    },
  } = running.runtime
  reportStart(log, `${name} is running${simulate ? ' on a simulated board' : ''}`, {
    ...running,
    agentId: agent.id,
    folder,
    env,
  })
  await stopped
  await running.stop()
  log.info('Stopped, with every output safe')
  return 0
}
