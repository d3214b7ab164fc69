/**
 * `npm run soak -- [--minutes N] [--seed N]`: see docs/tested.md.
 *
 * The soak runs as the first process of its own process, mount and network namespaces. However it ends, the
 * kernel takes its programs, disks and cables with it.
 */
import { spawn, spawnSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'

const MOST_MINUTES = 240
const APART = ['--pid', '--fork', '--kill-child', '--mount-proc', '--net']

function refuse(message: string): never {
  console.error(message)
  process.exit(2)
}

function readOptions() {
  const usage = `Usage: npm run soak -- [--minutes 1..${MOST_MINUTES}] [--seed WHOLE-NUMBER]`
  try {
    const { values } = parseArgs({ options: { minutes: { type: 'string' }, seed: { type: 'string' } } })
    const [minutes, seed] = [Number(values.minutes ?? 20), Number(values.seed ?? randomInt(1e6))]
    return minutes >= 1 && minutes <= MOST_MINUTES && Number.isSafeInteger(seed)
      ? { minutes, seed }
      : refuse(usage)
  } catch (error) {
    return refuse(`${error.message}\n${usage}`)
  }
}

const options = readOptions()
if (spawnSync('unshare', [...APART, 'sh', '-c', 'ip link && nft list tables']).status !== 0) {
  refuse(
    'The soak makes namespaces and mounts, so it needs Linux, root, and unshare, ip and nft: apt install util-linux iproute2 nftables',
  )
}
const inside = fileURLToPath(new URL('soak.ts', import.meta.url))
const command = [process.execPath, ...process.execArgv, inside, JSON.stringify(options)]
// It ends when its input closes, which happens even if this process is killed.
const soak = spawn('unshare', [...APART, ...command], { stdio: ['pipe', 'inherit', 'inherit'] })
const [status] = await once(soak, 'exit')
process.exitCode = status ?? 1
