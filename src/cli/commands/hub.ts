import { join, resolve } from 'node:path'
import { dataHome } from '../../app/data-folder.ts'
import { runHub } from '../../app/run-hub.ts'
import { HUB_PORT } from '../../protocol/manifest.ts'
import { outputLog } from '../../runtime/log.ts'
import { hostOf, parse, portOf, text } from '../arguments.ts'
import { serviceEnvironment } from '../service-environment.ts'
import { stopRequested } from '../signals.ts'
import { reportStart } from '../started.ts'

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
  reportStart(log, 'The hub is running', { ...running, agentId: running.runtime.hub.id, folder, env })
  await stopped
  await running.stop()
  log.info('Stopped')
  return 0
}
