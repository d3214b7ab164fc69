import { NO_DESTINATION } from './alerts/config.ts'
import type { Action } from './action.ts'
import { Entities } from './entities/entities.ts'
import { ActionLog } from './outputs/action-log.ts'
import { OUTPUT_TROUBLE } from './outputs/alarmed-line.ts'
import { Guard } from './outputs/guard.ts'
import type { Lines } from './outputs/lines.ts'
import { storedNotes } from './sensors/notes.ts'
import { SENSOR_TROUBLE, Sensors } from './sensors/sensors.ts'
import { Subscriptions } from '../hardware/subscriptions.ts'
import type { Simulation } from '../hardware/simulation/simulation.ts'
import { History } from './history/queries.ts'
import { Recorder } from './history/recorder.ts'
import { Rules } from './rules/engine.ts'
import { Watchers } from './watch/watchers.ts'
import { type Hardware, sensorDriverIn, sensorSource } from '../hardware/hardware.ts'
import type { BaseProfile } from '../base/profile/profile.ts'
import type { Driver } from '../hardware/driver.ts'
import type { HistoryConfig } from './history/config.ts'
import type { RuleConfigs } from './rules/rule-config.ts'
import type { Records } from './records.ts'

type Profile = BaseProfile & { readonly rules: RuleConfigs; readonly history: HistoryConfig }

interface Loaded {
  readonly profile: Profile
  readonly drivers: ReadonlyMap<string, Driver>
}

/** The part of an agent that works with nobody asking: sensors feed the log and the rules, rules drive the guard. */
export class ControlLoop {
  readonly actionLog: ActionLog
  readonly guard: Guard
  readonly sensors: Sensors
  /** What sensors want from the MQTT broker. The MQTT module serves them, if it runs. */
  readonly subscriptions: Subscriptions
  readonly rules: Rules
  readonly history: History
  readonly entities: Entities
  readonly simulation: Simulation | undefined
  readonly #records: Records
  readonly #hardware: Hardware
  readonly #lines: Lines
  readonly #recorder: Recorder
  readonly #watchers: Watchers

  constructor(records: Records, hardware: Hardware, lines: Lines) {
    const { world, board } = hardware
    this.#records = records
    this.#hardware = hardware
    this.#lines = lines
    this.actionLog = new ActionLog(records)
    this.guard = new Guard({
      ...records,
      lines,
      actionLog: this.actionLog,
      objection: command => this.rules.commands.objection(command),
    })
    this.subscriptions = new Subscriptions(records.log)
    this.sensors = new Sensors({
      ...records,
      source: sensorSource(hardware, records.clock, {
        subscriptions: this.subscriptions,
        notes: storedNotes(records.store),
      }),
    })
    this.entities = new Entities(records.log)
    this.history = new History(records.store)
    this.#recorder = new Recorder({ ...records, simulated: board.simulated })
    this.rules = new Rules({
      ...records,
      readings: this.sensors,
      switches: this.guard,
      recent: (...request) => this.history.recent(...request),
    })
    this.#watchers = new Watchers({ ...records, readings: this.sensors })
    this.simulation = world && {
      hold: (channel, value) => {
        this.sensors.clearFilter(channel)
        world.hold(channel, value)
      },
      unplug: channel => world.unplug(channel),
      stick: channel => world.stick(channel),
      setDead: (output, dead) => world.setDead(output, dead),
      release: channel => world.release(channel),
      overrideOf: channel => world.overrideOf(channel),
    }
    this.sensors.events.subscribe(event => this.#recorder.record(event))
    this.guard.actions.subscribe(action => this.#follow(action))
    records.notices.acknowledgements.subscribe(key => this.rules.arbiter.alertAcknowledged(key))
    records.notices.events.subscribe(
      ({ event, key }) => event === 'raised' && this.rules.arbiter.alertRaised(key),
    )
  }

  /** Resolves once the sensors have had a moment for their first values. */
  start(loaded: Loaded): Promise<void> {
    const { profile, drivers } = loaded
    this.guard.start(profile.outputs, drivers)
    this.#recorder.start(profile.sensors, profile.history)
    const firstValues = this.#configureSensors(loaded)
    this.rules.start(profile, profile.rules)
    this.#watchers.start(profile, profile.rules)
    this.#records.timeline.start()
    // Every line has just been claimed at its safe level, so none is stuck any more.
    for (const { id } of profile.outputs)
      if (this.#lines.has(id)) this.#records.notices.resolve(OUTPUT_TROUBLE + id)
    this.#withdrawLeftovers(profile)
    // Any lost writes have now been accounted for, so a crash loop reports them only once.
    void this.#records.store.catchUp()
    if (!this.#records.notices.hasDestination) this.#records.log.warn(NO_DESTINATION)
    return firstValues
  }

  /** Only claiming a new output can fail, and then nothing has changed. `adopted` runs as the rest changes. */
  async configure(loaded: Loaded, adopted: () => void): Promise<void> {
    const { profile, drivers } = loaded
    const wayMade = this.sensors.makeWayFor(profile.sensors)
    const adoptOutputs = await this.guard
      .prepare(profile.outputs, drivers, wayMade)
      .catch(async (error: unknown) => {
        const resumeSensors = await wayMade
        resumeSensors()
        throw error
      })
    // Nothing is awaited from here on, so that no rule runs against the devices of another profile.
    adoptOutputs()
    this.#recorder.configure(profile.sensors, profile.history)
    const firstValues = this.#configureSensors(loaded)
    this.configureRules(profile)
    adopted()
    this.#withdrawLeftovers(profile)
    await firstValues
  }

  configureRules(profile: Profile): void {
    this.rules.configure(profile, profile.rules)
    this.#watchers.configure(profile, profile.rules)
  }

  /** Makes every output safe for good. */
  halt(): void {
    this.rules.stop()
    this.guard.stop()
  }

  /** Outputs are safe when this returns; the promise waits for the sensors. */
  stop(): Promise<void> {
    this.halt()
    this.#watchers.stop()
    this.#recorder.stop()
    return this.sensors.stop()
  }

  #configureSensors(loaded: Loaded): Promise<void> {
    const { sensors, outputs } = loaded.profile
    this.#hardware.world?.configure(sensors, outputs, sensorDriverIn(loaded))
    return this.sensors.configure(sensors, sensorDriverIn(loaded))
  }

  /** Nothing else would ever end the alert of a device that is gone. */
  #withdrawLeftovers({ sensors, outputs }: Pick<Profile, 'sensors' | 'outputs'>): void {
    const { notices } = this.#records
    const present = [
      ...sensors.map(({ id }) => SENSOR_TROUBLE + id),
      ...outputs.map(({ id }) => OUTPUT_TROUBLE + id),
    ]
    for (const { key } of notices.active()) {
      const ofDevice = key.startsWith(SENSOR_TROUBLE) || key.startsWith(OUTPUT_TROUBLE)
      if (ofDevice && !present.includes(key)) notices.withdraw(key)
    }
  }

  #follow({ output, on, level, outcome, code, changed, by, traceId }: Action): void {
    if (outcome === 'done') this.#hardware.world?.outputChanged(output, level ?? Number(on))
    if (outcome === 'done' && !changed) return
    this.#records.log.info(`${output} ${on ? 'on' : 'off'}`, { outcome, code, by, traceId })
  }
}
