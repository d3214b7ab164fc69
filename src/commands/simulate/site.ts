import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { SimulatedBoard } from '../../hardware/board/simulated-board.ts'
import type { Driver } from '../../hardware/driver.ts'
import { World } from '../../hardware/simulation/world.ts'
import type { Clock } from '../../base/clock.ts'
import { silentLog } from '../../base/log.ts'
import { SimulatedClock } from '../../base/simulated-clock.ts'
import { AgentRuntime } from '../../host/agent-runtime.ts'
import { newIdentity } from '../../access/data-folder.ts'
import { sensorDriverIn } from '../../hardware/hardware.ts'
import type { Loaded } from '../../host/profile.ts'
import type { OutcomeRecorder } from './recorder.ts'

const SECRETS = { identity: { ...newIdentity(), suffix: 'simulated' }, ownerKey: '', meshKey: undefined }
/** These drivers use only the board. Any other may be the owner's own, and reach a real device. */
const BOARD_OUTPUTS = ['relay', 'pwm']

/** A simulated Pi with the real agent on it, and the world around it, which goes on when the Pi has no power. */
export class Site {
  readonly world: World
  readonly clock: SimulatedClock
  readonly #loaded: Loaded
  #earlierBootsMs = 0
  #runtime: AgentRuntime | undefined
  #recorder: OutcomeRecorder | undefined
  /** Stands in for the SD card. Only a run with a power cut needs one. */
  #card: string | undefined

  constructor(loaded: Loaded, start: number) {
    const { agent, sensors, outputs } = loaded.profile
    this.#loaded = isolated(loaded)
    this.clock = new SimulatedClock(start)
    this.world = new World({ clock: this.#trueClock(start), timezone: agent.timezone })
    this.world.configure(sensors, outputs, sensorDriverIn(loaded))
  }

  /** The time since the simulation began, whatever the Pi's clock says. */
  elapsed(): number {
    return this.#earlierBootsMs + this.clock.monotonic()
  }

  async advanceTo(elapsedMs: number): Promise<void> {
    if (elapsedMs > this.elapsed()) await this.clock.advance(elapsedMs - this.elapsed())
  }

  insertCard(): void {
    this.#card = mkdtempSync(join(tmpdir(), 'hercules-simulate-'))
  }

  async boot(recorder: OutcomeRecorder): Promise<void> {
    this.#earlierBootsMs = this.elapsed()
    this.clock.reboot()
    this.#recorder = recorder
    this.#runtime = await AgentRuntime.start({
      loaded: this.#loaded,
      hardware: { board: new SimulatedBoard(), world: this.world },
      isolated: true,
      secrets: SECRETS,
      folder: this.#card,
      clock: this.clock,
      log: silentLog,
      env: {},
      sync: async () => {},
      observe: {
        action: action => this.#recorder?.action(action),
        alert: alert => this.#recorder?.alert(alert),
      },
    })
    this.#runtime.control.sensors.events.subscribe(event => this.#recorder?.reading(event))
  }

  /** Nothing more is saved, and every relay falls back to its safe state. */
  async cutPower(): Promise<void> {
    const runtime = this.#runtime
    this.#runtime = undefined
    // The agent must be stopped in order, but that is not recorded, since a Pi with no power does nothing.
    this.#recorder = undefined
    await runtime?.records.store.abandon()
    await runtime?.stop()
    this.clock.dropTimers()
    for (const { id, safe } of this.#loaded.profile.outputs) this.world.outputChanged(id, Number(safe))
  }

  async close(): Promise<void> {
    try {
      await this.cutPower()
    } finally {
      if (this.#card) rmSync(this.#card, { recursive: true, force: true })
    }
  }

  /** The simulated world has its own clock, which a reboot or a wrong Pi clock does not affect. */
  #trueClock(start: number): Clock {
    return {
      now: () => start + this.elapsed(),
      monotonic: () => this.elapsed(),
      bootId: () => undefined,
      synchronised: () => true,
      after: (ms, task) => this.clock.after(ms, task),
    }
  }
}

/** Removes the settings that would let the simulated agent reach outside the process. */
function isolated(loaded: Loaded): Loaded {
  const { profile, drivers } = loaded
  const alerts = { ...profile.alerts, webhook: undefined, ntfy: undefined }
  return {
    ...loaded,
    profile: { ...profile, alerts, llm: [] },
    drivers: new Map([...drivers].map(([name, driver]) => [name, harmless(driver)])),
  }
}

function harmless(driver: Driver): Driver {
  if (driver.type === 'sensor' || BOARD_OUTPUTS.includes(driver.name)) return driver
  return { ...driver, open: async () => ({ write() {}, close() {} }) }
}
