import { SimulatedBoard } from '../../../hardware/board/simulated-board.ts'
import type { Action } from '../../../control/action.ts'
import type { Driver } from '../../../hardware/driver.ts'
import { ActionLog } from '../../../control/outputs/action-log.ts'
import { Guard } from '../../../control/outputs/guard.ts'
import { Lines } from '../../../control/outputs/lines.ts'
import { outputsSchema } from '../../../control/outputs/schema.ts'
import type { Readings } from '../../../control/ports.ts'
import { Rules } from '../../../control/rules/engine.ts'
import type { RuleConfigs } from '../../../control/rules/rule-config.ts'
import { rulesSchema } from '../../../control/rules/schema.ts'
import type { Clock } from '../../../base/clock.ts'
import { silentLog as log } from '../../../base/log.ts'
import type { Notice, Notices } from '../../../base/notices.ts'
import { Store } from '../../../base/store/store.ts'
import { Timeline, timelineSchema } from '../../../base/store/timeline.ts'
import type { Loaded } from '../../../host/profile.ts'

export interface SimulationOptions {
  readonly loaded: Loaded
  readonly rules: RuleConfigs
  readonly readings: Readings
  readonly clock: Clock
  readonly witness: { action(action: Action): void; notice(notice: Notice): void }
}

/**
 * Runs the real rules engine on the real guard alone: no driver is opened, the database is in memory,
 * and alerts go only to the witness. Resolves to a function that stops the simulation.
 */
export async function simulateRules(options: SimulationOptions): Promise<() => Promise<void>> {
  const { loaded, readings, clock, witness } = options
  // Recorded readings do not react to the outputs, so the checks for an output's effect are removed.
  const profile = {
    ...loaded.profile,
    outputs: loaded.profile.outputs.map(output => ({ ...output, expect: [] })),
  }
  const tell = (notice: Notice): void => witness.notice(notice)
  const notices: Notices = { raise: tell, announce: tell, resolve() {}, withdraw() {} }
  const drivers = new Map([...loaded.drivers].map(([name, driver]) => [name, disconnected(driver)]))
  const lines = new Lines(new SimulatedBoard())
  await lines.claim(profile.outputs, drivers)
  const store = await Store.open({
    schemas: [timelineSchema, outputsSchema, rulesSchema],
    clock,
    notices,
    log,
  })
  const services = { store, timeline: new Timeline({ store, clock, log }), clock, notices, log }
  const guard: Guard = new Guard({
    ...services,
    lines,
    actionLog: new ActionLog(services),
    objection: command => rules.commands.objection(command),
  })
  const rules = new Rules({ ...services, readings, switches: guard, recent: () => [] })
  guard.actions.subscribe(action => witness.action(action))
  guard.start(profile.outputs, drivers)
  rules.start(profile, options.rules)
  return () => {
    rules.stop()
    // Ends the runs that are under way, so that they count up to now.
    guard.stop()
    return store.close()
  }
}

function disconnected(driver: Driver): Driver {
  return driver.type === 'sensor' ? driver : { ...driver, open: async () => ({ write() {}, close() {} }) }
}
