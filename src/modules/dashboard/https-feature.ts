import { isDeepStrictEqual } from 'node:util'
import { HTTPS_TROUBLE } from './config.ts'
import type { Https, HttpsOptions } from './https.ts'
import type { Address } from '../../base/protocol/address.ts'
import { SerialQueue } from '../../base/serial-queue.ts'
import type { Feature, Host } from '../../host/feature.ts'

/** Keeps a listener open under the owner's certificate for as long as the profile names one. */
export function ownersHttps({ records, mesh, starter, profile, folder = '.' }: Host): Feature {
  let plain: Pick<HttpsOptions, 'http' | 'address'> | undefined
  let open: { options: HttpsOptions; https: Https } | undefined
  const queue = new SerialQueue()
  const change = async (): Promise<void> => {
    const config = plain && profile().dashboard.tls
    if (plain && !config) records.notices.withdraw(HTTPS_TROUBLE)
    if (open?.options.http === plain?.http && isDeepStrictEqual(config, open?.options.config)) return
    open?.https.close()
    open = undefined
    if (!plain || !config) return
    const options = { ...records, ...plain, config, folder, connections: mesh.connections }
    const { Https } = await import('./https.ts')
    const https = new Https(options)
    await https.open()
    open = { options, https }
  }
  const follow = (): Promise<void> =>
    starter.start({ name: 'https', loss: 'HTTPS is not working.', start: () => queue.run(change) })
  return {
    serve({ server }) {
      server.once('listening', (address?: Address) => {
        plain = address && { http: server, address }
        void follow()
      })
    },
    start: () => (plain ? follow() : undefined),
    configure: follow,
    stop() {
      plain = undefined
      return queue.run(change)
    },
  }
}
