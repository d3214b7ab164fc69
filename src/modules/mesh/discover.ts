import { hostAndPort } from '../../base/protocol/address.ts'
import { Mdns, type Sighting } from './mdns/mdns.ts'
import { type Manifest, manifestSchema } from '../../base/protocol/manifest.ts'
import { parseJson, validate } from '../../base/protocol/validate.ts'
import { sleep } from '../../base/clock.ts'
import { httpRequest } from '../../base/http-client.ts'
import type { Log } from '../../base/log.ts'
import { systemClock } from '../../base/system-clock.ts'
import { alphabetically } from '../../base/order.ts'

const MANIFEST_TIMEOUT_MS = 2000
const MAX_MANIFEST_BYTES = 256 * 1024

export interface Found {
  readonly agentId: string
  readonly role: Sighting['role']
  readonly url: string
  readonly addresses: readonly string[]
  /** Null if the manifest could not be read. */
  readonly displayName: string | null
  readonly version?: string | undefined
  readonly fingerprint?: string | undefined
  readonly simulated?: boolean | undefined
}

/** Listens for `waitMs`. The result is what the other machines claim, and none of it is verified. */
export async function discover(host: string, waitMs: number, log: Log): Promise<Found[]> {
  const clock = systemClock()
  const mdns = new Mdns({ host, clock, log })
  let sightings: Sighting[] = []
  mdns.browse(({ type, sighting }) => {
    const same = (other: Sighting): boolean =>
      other.id === sighting.id &&
      other.port === sighting.port &&
      other.addresses.some(it => sighting.addresses.includes(it))
    sightings = [...sightings.filter(other => !same(other)), ...(type === 'seen' ? [sighting] : [])]
  })
  await sleep(clock, waitMs)
  const heard = sightings.toSorted((a, b) => alphabetically(a.id, b.id))
  await mdns.close()
  return Promise.all(heard.map(describe))
}

async function describe({ id, role, port, path, addresses }: Sighting): Promise<Found> {
  const url = `http://${hostAndPort({ host: addresses[0] ?? '', port })}`
  const manifest = await readManifest(url + path).catch(() => undefined)
  const { displayName = null, version, fingerprint, simulated } = manifest ?? {}
  return { agentId: id, role, url, addresses, displayName, version, fingerprint, simulated }
}

async function readManifest(url: string): Promise<Manifest> {
  const { body } = await httpRequest(url, {
    signal: AbortSignal.timeout(MANIFEST_TIMEOUT_MS),
    maxBytes: MAX_MANIFEST_BYTES,
  })
  return validate(manifestSchema, parseJson(body))
}
