/** Checks the static peers and the hub. Only the public health route is asked, so no key is sent. */
import * as v from 'valibot'
import type { Sighting } from '../mdns/mdns.ts'
import { addressOf, hostAndPort } from '../../../base/protocol/address.ts'
import { AGENT_PORT, HEALTH_PATH, HUB_PORT } from '../../../base/protocol/manifest.ts'
import { parseJson, validate } from '../../../base/protocol/validate.ts'
import { codeOf, messageOf } from '../../../base/errors.ts'
import { httpRequest, type HttpResponse } from '../../../base/http-client.ts'
import { failed, type Finding, ok, skipped, warning } from '../../../base/finding.ts'

const TIMEOUT_MS = 5000
const MAX_REPLY_BYTES = 64 * 1024
/** Only this many hubs are checked, since anyone on the network can advertise them. */
const MOST_HUBS = 5

const healthSchema = v.object({
  status: v.picklist(['ok', 'degraded']),
  agentId: v.optional(v.pipe(v.string(), v.regex(/^\S{1,64}$/))),
})

const FIXES: readonly (readonly [RegExp, string])[] = [
  [
    /^(ENOTFOUND|EAI_)/,
    'Its name is not known here. Check the spelling; a .local name needs mDNS, so try its IP address.',
  ],
  [
    /^ECONNREFUSED/,
    'The machine is up, but nothing listens on that port. Start it there, and check its --host and --port.',
  ],
  [/CERT|TLS/, 'Its certificate cannot be verified. Write its http:// address instead.'],
]
const USUAL_FIX = 'Check that it is on, and that no router or firewall is in the way.'

/** `sightings` is undefined if mDNS was not tried. */
export async function checkPeers(
  urls: readonly string[],
  sightings: readonly Sighting[] | undefined,
): Promise<Finding[]> {
  if (urls.length === 0) return [skipped('The profile lists no peers.')]
  const remark = (id: string): string =>
    sightings && !sightings.some(sighting => sighting.id === id)
      ? ' mDNS does not reach it, as happens across subnets, so keep it in mesh.peers.'
      : ''
  return Promise.all(urls.map(url => checkHealth(originOf(url, AGENT_PORT), remark)))
}

export async function checkHubs(
  url: string | undefined,
  sightings: readonly Sighting[] = [],
): Promise<Finding[]> {
  if (url !== undefined) return [await checkHealth(originOf(url, HUB_PORT))]
  const hubs = sightings.filter(({ role }) => role === 'hub').slice(0, MOST_HUBS)
  if (hubs.length === 0) return [skipped('No hub is set in hub.url or visible. An agent works without one.')]
  return Promise.all(
    hubs.map(({ addresses: [host = ''], port }) =>
      checkHealth(`http://${hostAndPort({ host, port })}`, () => ' It was found by mDNS.'),
    ),
  )
}

function originOf(url: string, defaultPort: number): string {
  return `${new URL(url).protocol}//${hostAndPort(addressOf(url, defaultPort))}`
}

async function checkHealth(origin: string, remark: (id: string) => string = () => ''): Promise<Finding> {
  const signal = AbortSignal.timeout(TIMEOUT_MS)
  let response: HttpResponse
  try {
    response = await httpRequest(origin + HEALTH_PATH, { signal, maxBytes: MAX_REPLY_BYTES })
  } catch (error) {
    const cause = signal.aborted ? 'timed out' : (codeOf(error) ?? messageOf(error))
    const fix = FIXES.find(([pattern]) => pattern.test(cause))?.[1] ?? USUAL_FIX
    return failed(`${origin} does not answer (${cause}). ${fix}`)
  }
  const health = healthIn(response)
  if (!health) {
    return failed(`What answers at ${origin} (HTTP ${response.status}) is not Hercules Edge. Check the port.`)
  }
  const { status, agentId: id = 'It' } = health
  if (status === 'ok') return ok(`${id} answers at ${origin}.${remark(id)}`)
  return warning(`${id} answers at ${origin}, but is degraded. See its alerts, and run doctor there.`)
}

function healthIn({ body }: HttpResponse): v.InferOutput<typeof healthSchema> | undefined {
  try {
    return validate(healthSchema, parseJson(body))
  } catch {
    return undefined
  }
}
