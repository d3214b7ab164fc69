import { setImmediate as settle } from 'node:timers/promises'
import type { Cancel, Clock } from './clock.ts'
import { parseDuration } from './duration.ts'

interface Timer {
  readonly due: number
  readonly task: () => void
}

/** Time that moves only when told to, and can misbehave as a Pi's does. */
export class SimulatedClock implements Clock {
  #uptime = 0
  #wallAtBoot: number
  #boots = 1
  #synchronised = true
  /** The timers are sorted latest first, so that the next one pops off the end. */
  #timers: Timer[] = []

  constructor(start: number | string = '2027-01-04T09:00:00Z') {
    this.#wallAtBoot = new Date(start).getTime()
  }

  now(): number {
    return this.#wallAtBoot + this.#uptime
  }

  monotonic(): number {
    return this.#uptime
  }

  bootId(): string {
    return `simulated-boot-${this.#boots}`
  }

  synchronised(): boolean {
    return this.#synchronised
  }

  after(ms: number, task: () => void): Cancel {
    const timer = { due: this.#uptime + Math.max(0, ms), task }
    this.#timers.splice(this.#timers.findLastIndex(other => other.due > timer.due) + 1, 0, timer)
    return () => {
      const index = this.#timers.indexOf(timer)
      if (index >= 0) this.#timers.splice(index, 1)
    }
  }

  /** Lets time pass. What a timer starts runs until it next waits, before the following timer fires. */
  async advance(duration: number | string): Promise<void> {
    const end = this.#uptime + (typeof duration === 'string' ? parseDuration(duration) : duration)
    await settle()
    for (let next = this.#timers.at(-1); next && next.due <= end; next = this.#timers.at(-1)) {
      this.#timers.pop()
      this.#uptime = next.due
      next.task()
      await settle()
    }
    this.#uptime = end
  }

  /** Steps the wall clock, as NTP or a person does. Timers and monotonic time do not notice. */
  setWall(time: number | string, { synchronised = this.#synchronised } = {}): void {
    this.#wallAtBoot = new Date(time).getTime() - this.#uptime
    this.#synchronised = synchronised
  }

  /** Forgets every timer, as when the process that set them is killed. */
  dropTimers(): void {
    this.#timers = []
  }

  /** Simulates a power cut of `downMs`. Wall time comes back right; call `setWall` for an offline Pi. */
  reboot(downMs = 0): void {
    this.dropTimers()
    this.#wallAtBoot = this.now() + downMs
    this.#uptime = 0
    this.#boots += 1
  }
}
