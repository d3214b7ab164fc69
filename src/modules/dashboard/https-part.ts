import type { Host, Running } from '../../host/module.ts'
import { dashboardSection, HTTPS_TROUBLE } from './config.ts'
import { Https } from './https.ts'

/** Serves HTTPS with the owner's certificate for as long as the plain listener is open. */
export function open({ records, access, config, listener, folder = '.' }: Host): Running {
  let https: Https | undefined
  async function listen(): Promise<void> {
    const [tls, plain] = [config(dashboardSection).tls, listener()]
    https?.close()
    if (!tls || !plain) return
    https = new Https({ ...records, ...plain, config: tls, folder, connections: access.connections })
    await https.open()
  }
  return {
    start: listen,
    listening: listen,
    stop({ removed }) {
      https?.close()
      if (removed) records.notices.withdraw(HTTPS_TROUBLE)
    },
  }
}
