/** What a process holds, as /proc tells it. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import type { Usage } from './record.ts'
import { SERVICES_HOST, now, PORT, STRANGER } from './site.ts'

const ESTABLISHED_OR_DIALLING = ['01', '02']

const hex = (number: number, digits: number) => number.toString(16).padStart(digits, '0').toUpperCase()
const VISITORS = [SERVICES_HOST, STRANGER].map(ip =>
  hex(Buffer.from(ip.split('.').map(Number)).readUInt32LE(), 8),
)

/** Undefined if the process has gone, as it can at any moment. */
export function usageOf(pid: number, heapFile: string): Usage | undefined {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8')
    const megabytes = (name: string) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]) / 1024
    const open = readdirSync(`/proc/${pid}/fd`).flatMap(fd => targetOf(`/proc/${pid}/fd/${fd}`))
    const live = liveConnections(pid).filter(({ target }) => open.includes(target))
    return {
      at: now(),
      peakMegabytes: megabytes('VmHWM'),
      megabytes: megabytes('RssAnon') - Number(readFileSync(heapFile, 'utf8')) / 2 ** 20,
      // A connection that the other end has closed, and the program has not, counts here.
      descriptors: open.length - live.length,
      connections: live.filter(({ isVisitors }) => !isVisitors).length,
    }
  } catch {
    return undefined
  }
}

function targetOf(link: string) {
  try {
    return readlinkSync(link)
  } catch {
    return []
  }
}

/** How many connections the owner and the stranger hold is up to them. */
function liveConnections(pid: number) {
  const rows = ['tcp', 'tcp6'].flatMap(name => readFileSync(`/proc/${pid}/net/${name}`, 'utf8').split('\n'))
  return rows
    .map(row => row.trim().split(/ +/))
    .filter(([, , , state]) => ESTABLISHED_OR_DIALLING.includes(state))
    .map(([, local, remote, ...rest]) => ({
      target: `socket:[${rest[6]}]`,
      isVisitors: local.endsWith(`:${hex(PORT, 4)}`) && VISITORS.some(ip => remote.includes(`${ip}:`)),
    }))
}
