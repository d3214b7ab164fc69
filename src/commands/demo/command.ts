import { join, resolve } from 'node:path'
import { dataHome } from '../../access/data-folder.ts'
import { runDemo } from './demo.ts'
import { AGENT_PORT } from '../../base/protocol/manifest.ts'
import { outputLog } from '../../base/log.ts'
import { parse, portOf, text } from '../../cli/arguments.ts'
import { Client } from '../../cli/client.ts'
import { converse } from '../ask.ts'
import { passLesson } from './lesson.ts'
import { stopRequested } from '../run/service.ts'
import { print } from '../../cli/terminal.ts'

const THINGS_TO_TRY = ['water the plants for 20 seconds', 'какая влажность почвы?', 'how cold is the fridge?']

export async function main(args: string[]): Promise<number> {
  const { values } = parse(args, { port: text, data: text }, 0)
  const { env } = process
  const folder = resolve(values.data ?? join(dataHome(env), 'demo'))
  const port = portOf(values.port, AGENT_PORT)
  const log = { ...outputLog(), info() {} }
  const stopped = stopRequested()
  const running = await runDemo({ folder, port, env, log })
  const { greenhouse, ownerKey, fridge, closet, hub } = running
  const { url } = greenhouse

  const command = env.npm_lifecycle_event === 'start' ? 'npm run -s ask --' : 'hercules-edge ask'
  const flags = `${port === AGENT_PORT ? '' : ` --url ${url}`}${values.data ? ` --data "${folder}"` : ''}`
  print(`
A simulated greenhouse is running on this machine only, with a fridge, a server closet and a hub.
No real pin is touched.

  Address    ${url}
  Owner key  ${env.HERCULES_API_KEY?.trim() ? 'the one in HERCULES_API_KEY' : ownerKey}
  Others     fridge ${fridge.url}, closet ${closet.url}, hub ${hub.url}

Open an address in a browser for its dashboard, and sign in with that key.

${await passLesson(running)}

Three things to try in another terminal${process.stdin.isTTY ? ', or just type the words here' : ''}:

${THINGS_TO_TRY.map(words => `  ${command} "${words}"${flags}`).join('\n')}

Ctrl+C stops it.
`)
  const prompt = new AbortController()
  await Promise.race([
    stopped,
    ...(process.stdin.isTTY ? [converse(new Client({ base: url }, ownerKey), false, prompt.signal)] : []),
  ])
  prompt.abort()
  await running.stop()
  return 0
}
