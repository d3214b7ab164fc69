import { execFile } from 'node:child_process'
import { isIP } from 'node:net'
import { domainToASCII } from 'node:url'
import { scalar } from '../../base/profile/fields.ts'
import type { Clock } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { defineDriver } from '../driver.ts'
import { texts } from './texts.ts'
import { unavailable } from './support/values.ts'

/** One lost packet is not an outage. */
const ATTEMPTS = 3
const WAIT_MS = 2 * SECOND
/** A name begins with a letter or a digit, so `ping` can never take it for an option. */
const HOST_NAME = /^[\p{L}\d][\p{L}\d._-]{0,252}$/u

const host = scalar('a host', typed => {
  if (isIP(typed)) return typed
  // A name must have a letter, so that a mistyped IP address does not pass for one.
  const name = HOST_NAME.test(typed) && /\p{L}/u.test(typed) ? domainToASCII(typed) : ''
  if (HOST_NAME.test(name)) return name
  // The value is not quoted, because an address can hold a password.
  throw new HerculesError('BAD_HOST', texts.notHost)
})

export const ping = defineDriver({
  name: 'ping',
  type: 'sensor',
  options: { host },
  minEvery: 10 * SECOND,
  readings: () => ({
    reachable: { quantity: 'reachable', unit: '', binary: true, decimals: 0 },
    latency: { quantity: 'latency', unit: 'ms' },
  }),
  simulate: () => ({ reachable: { typical: 1 }, latency: { typical: 12, swing: 2, noise: 3 } }),
  open: async ({ host }, { clock }) => ({
    async read() {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const latency = await pingOnce(clock, host)
        if (latency !== undefined) return { reachable: 1, latency }
      }
      return { reachable: 0, latency: unavailable(texts.noLatency({ host })) }
    },
  }),
})

/** Gives the round trip in ms, or undefined. It keeps its own time limit, as ping's flags for one vary. */
function pingOnce(clock: Clock, host: string): Promise<number | undefined> {
  const program = process.platform === 'darwin' && isIP(host) === 6 ? 'ping6' : 'ping'
  const env = { PATH: process.env.PATH, LC_ALL: 'C' }
  return new Promise((resolve, reject) => {
    const child = execFile(program, ['-n', '-c', '1', host], { env }, (error, out, complaint) => {
      cancel()
      const time = /\btime[=<]\s*([\d.]+)\s*ms/.exec(out)?.[1]
      if (time !== undefined) return resolve(Number(time))
      // A ping that cannot run says nothing about the host, and must not have a router restarted.
      const cannotRun = codeOf(error) !== undefined || /not permitted|permission denied/i.test(complaint)
      if (!cannotRun && error) return resolve(undefined)
      const reason = complaint.trim().split('\n')[0] || (codeOf(error) ?? texts.oddOutput)
      reject(new HerculesError('PING_UNAVAILABLE', texts.noPing({ reason })))
    })
    const cancel = clock.after(WAIT_MS, () => child.kill('SIGKILL'))
  })
}
