import { join } from 'node:path'
import { dataFolder, OWNER_KEY_FILE } from '../../app/data-folder.ts'
import { runAgent, type RunningAgent } from '../../app/run.ts'
import { AGENT_PORT } from '../../protocol/manifest.ts'
import { streamLog } from '../../runtime/log.ts'
import { flag, hostOf, parse, portOf, text } from '../arguments.ts'
import { stopRequested } from '../signals.ts'

const SHORTEST_GOOD_KEY = 16

export async function main(args: string[]): Promise<number> {
  const {
    values,
    positionals: [profile = 'empty'],
  } = parse(args, { simulate: flag, host: text, port: text, data: text }, 1)
  const { simulate } = values
  const { env } = process
  const [host, port] = [hostOf(values.host), portOf(values.port, AGENT_PORT)]
  const folder = dataFolder(values.data, simulate, env)
  const log = streamLog(process.stdout)
  const stopped = stopRequested()
  let running: RunningAgent | undefined = undefined
  // A failed reload has already been logged and raised as an alert.
  process.on('SIGHUP', () => void running?.reload().catch(() => {}))

  running = await runAgent({ profile, simulate, host, port, folder, env, log })
  const { runtime, url, ownerKey } = running
  log.info(`${runtime.profile.agent.name} is running${simulate ? ' on a simulated board' : ''}`, {
    url,
    agentId: runtime.agent.id,
    data: folder,
    ownerKeyIn: env.HERCULES_API_KEY?.trim() ? 'HERCULES_API_KEY' : join(folder, OWNER_KEY_FILE),
  })
  if (ownerKey.length < SHORTEST_GOOD_KEY)
    log.warn(`The owner key is easy to guess. Use ${SHORTEST_GOOD_KEY} characters or more.`)
  await stopped
  await running.stop()
  log.info('Stopped, with every output safe')
  return 0
}
