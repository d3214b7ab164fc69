import type { KernelFiles } from '../../hardware/board/board.ts'
import { findSupplyAlarm, isPi, noSupplyAlarm } from '../../hardware/drivers/support/supply.ts'
import { type Clock, sleep } from '../../base/clock.ts'
import { MINUTE, SECOND } from '../../base/duration.ts'
import { formatLocal } from '../../base/local-format.ts'
import { History } from '../../control/history/queries.ts'
import { readDatabase } from '../stored-data.ts'
import { failed, type Finding, ok, skipped, warning } from '../../base/finding.ts'

const SET_CLOCK = 'Connect to a network and run "sudo timedatectl set-ntp true"'

export async function checkClock(clock: Clock, zone: string, folder: string): Promise<Finding> {
  // The first call to `synchronised` only starts a program that finds out, so its answer is awaited.
  if (!clock.synchronised()) await sleep(clock, SECOND)
  const now = `${formatLocal(clock.now(), zone)} (${zone})`
  const newest = await newestRecord(folder)
  if (newest > clock.now() + MINUTE) {
    const problem = `The clock says ${now}, but the log has records from ${formatLocal(newest, zone)}.`
    return failed(`${problem} ${SET_CLOCK}; if it has a battery, replace that.`)
  }
  if (clock.synchronised()) return ok(`It is ${now}.`)
  const battery = 'or fit a battery-backed clock and set agent.batteryClock'
  return warning(`The clock says ${now}, but has not been set since the boot. ${SET_CLOCK}, ${battery}.`)
}

/** Finds the time of the newest record. Database errors are ignored, since the disk check reports them. */
function newestRecord(folder: string): Promise<number> {
  return readDatabase(folder, reader => {
    const history = new History(reader)
    const records = history.channels().flatMap(({ id }) => history.lastRecord(id) ?? [])
    return Math.max(...records.filter(record => record.clockSynced).map(record => record.at))
  }).catch(() => -Infinity)
}

export async function checkPower(files: KernelFiles): Promise<Finding> {
  const alarm = await findSupplyAlarm(files)
  if (!alarm) return ((await isPi(files)) ? warning : skipped)((await noSupplyAlarm(files)).message)
  if (!(await alarm()))
    return ok('There is no under-voltage now. Run "dmesg | grep -i voltage" for earlier dips.')
  return failed(
    'The supply voltage is too low, which damages SD cards. Use the official supply and a short cable, ' +
      'and give relays and pumps a supply of their own.',
  )
}
