import { join } from 'node:path'
import type { Cancel } from '../../base/clock.ts'
import { SECOND } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import type { AgentHost, Running } from '../../host/module.ts'
import { LoadedPackages } from './loaded-packages.ts'
import { PackageManager } from './package-manager.ts'
import { PackageStore } from './package-store.ts'
import { skillRoutes } from './routes.ts'

const LOOK_EVERY_MS = 2 * SECOND
const LOOK_WHILE_EMPTY_MS = 15 * SECOND

export function open(host: AgentHost): Running & { installed: LoadedPackages; packages: PackageManager } {
  const { folder, records } = host
  const installed = new LoadedPackages({ ...records, hasModel: () => host.model() !== undefined })
  const store = folder === undefined ? undefined : new PackageStore(join(folder, 'skills'))
  const packages = new PackageManager(host, installed, store)
  if (!store) return { installed, packages }
  let cancelLook: Cancel | undefined
  let lastTrouble: string | undefined

  function warn(error: unknown): void {
    const trouble = messageOf(error)
    if (trouble !== lastTrouble) records.log.warn('The skills folder has a fault', { error: trouble })
    lastTrouble = trouble
  }

  function despiteTrouble(work: () => void): void {
    try {
      work()
    } catch (error) {
      warn(error)
    }
  }

  function lookAfter(ms: number): void {
    cancelLook = records.clock.after(ms, () => void look())
  }

  async function look(): Promise<void> {
    await packages.look({ patient: true }).catch(warn)
    if (cancelLook) lookAfter(packages.sawAny ? LOOK_EVERY_MS : LOOK_WHILE_EMPTY_MS)
  }

  // A failed recovery does not stop the loading, since a card that turned read-only can still be read.
  despiteTrouble(() => store.recover())
  // Packages load before the first request, untested: they passed their tests when installed.
  despiteTrouble(() => {
    for (const name of store.names()) installed.load(name, store.historyOf(name), host.profile())
    installed.resolveOldAlerts()
  })
  if (installed.inForce.length > 0) host.announce()

  return {
    installed,
    packages,
    routes: skillRoutes(packages, store),
    start: () => lookAfter(0),
    configure(profile) {
      for (const { name, history, refused } of installed.entries)
        installed.load(name, history, profile, refused)
      packages.reconsider()
    },
    async stop() {
      cancelLook?.()
      cancelLook = undefined
      await packages.settled()
    },
  }
}
