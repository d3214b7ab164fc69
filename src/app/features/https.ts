import { isDeepStrictEqual } from 'node:util'
import { HTTPS_TROUBLE, type TlsConfig } from '../../gateways/dashboard/config.ts'
import type { Https, HttpsOptions } from '../../gateways/dashboard/https.ts'
import type { Address } from '../../protocol/address.ts'
import type { Feature, Host } from '../feature.ts'

/** Keeps a listener open under the owner's certificate for as long as the profile names one. */
export function ownersHttps({ records, profile, folder = '.' }: Host): Feature {
  let plain: Pick<HttpsOptions, 'http' | 'address'> | undefined
  let open: { config: TlsConfig; https: Https } | undefined
  let turn = Promise.resolve()
  const change = async (): Promise<void> => {
    const config = plain && profile().dashboard.tls
    if (plain && !config) records.notices.resolve(HTTPS_TROUBLE)
    // A port that was taken may be free by now.
    if (open?.https.listening && isDeepStrictEqual(config, open.config)) return
    open?.https.close()
    open = undefined
    if (!plain || !config) return
    const options = { ...records, ...plain, config, folder }
    const { Https } = await import('../../gateways/dashboard/https.ts')
    open = { config, https: new Https(options) }
    await open.https.open()
  }
  const follow = (): Promise<void> => (turn = turn.then(change, change))
  return {
    serve: ({ server }) =>
      void server.once('listening', (address?: Address) => (plain = address && { http: server, address })),
    start: follow,
    configure: () => void follow(),
    stop() {
      plain = undefined
      return follow()
    },
  }
}
