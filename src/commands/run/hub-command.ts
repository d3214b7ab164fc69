import { join, resolve } from 'node:path'
import { dataHome } from '../../access/data-folder.ts'
import { runHub } from './run-hub.ts'
import { HUB_PORT } from '../../base/protocol/manifest.ts'
import { outputLog } from '../../base/log.ts'
import { hostOf, parse, portOf, text } from '../../cli/arguments.ts'
import { serviceEnvironment } from '../../cli/service-environment.ts'
import { stopRequested } from '../../cli/signals.ts'
import { reportStart } from './report-start.ts'

export async function main(args: string[]): Promise<number> {
  const {
    values,
    positionals: [profile = 'hub'],
  } = parse(args, { host: text, port: text, data: text }, 1)
  const env = serviceEnvironment()
  const [host, port] = [hostOf(values.host), portOf(values.port, HUB_PORT)]
  const folder = resolve(values.data ?? env.STATE_DIRECTORY ?? join(dataHome(env), 'hub'))
  const log = outputLog()
  const stopped = stopRequested()
  const running = await runHub({ profile, host, port, folder, env, log })
  reportStart(log, 'The hub is running', {
    ...running,
    agentId: running.runtime.access.credentials.id,
    folder,
    env,
  })
  await stopped
  await running.stop()
  log.info('Stopped')
  return 0
}
