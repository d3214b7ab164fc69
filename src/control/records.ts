import { Alerts } from './alerts/alerts.ts'
import { Outbox } from '../base/outbox/outbox.ts'
import type { Notices } from '../base/notices.ts'
import { STORAGE_TROUBLE } from '../base/store/health.ts'
import { Store, type StoreOptions } from '../base/store/store.ts'
import { Timeline } from '../base/store/timeline.ts'
import type { Uses } from '../base/services.ts'

/** What nearly every service is built on. */
export interface Records extends Uses<'store' | 'timeline' | 'clock' | 'log' | 'outbox'> {
  readonly notices: Alerts
}

/** `configure` sets where alerts go. It runs before the store's first troubles are raised and sent. */
export async function openRecords(
  options: Omit<StoreOptions, 'notices'>,
  configure: (alerts: Alerts) => void,
): Promise<Records> {
  const { clock, log } = options
  // Alerts need the store, but the store can have trouble while it opens, so early notices are held.
  const early: ((notices: Notices) => void)[] = []
  let tell = (call: (notices: Notices) => void): void => void early.push(call)
  const store = await Store.open({
    ...options,
    notices: {
      raise: notice => tell(notices => notices.raise(notice)),
      announce: notice => tell(notices => notices.announce(notice)),
      resolve: key => tell(notices => notices.resolve(key)),
      withdraw: key => tell(notices => notices.withdraw(key)),
    },
  })
  const timeline = new Timeline({ store, clock, log })
  const outbox = new Outbox({ store, timeline, clock, log })
  const alerts = new Alerts({ store, timeline, outbox, clock, log })
  configure(alerts)
  tell = call => call(alerts)
  if (!store.health.failing) alerts.resolve(STORAGE_TROUBLE)
  early.forEach(tell)
  return { store, timeline, clock, log, outbox, notices: alerts }
}
