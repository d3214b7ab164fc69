import { isDeepStrictEqual } from 'node:util'
import { HerculesError, messageOf } from '../base/errors.ts'
import { SerialQueue } from '../base/serial-queue.ts'
import { type Subscribable, Topic } from '../base/topic.ts'
import type { Host, Part, Running } from './module.ts'
import { texts } from './texts.ts'

const ALWAYS = Symbol('always')

interface Slot<Given extends Host> {
  readonly part: Part<Given>
  /** A part is opened, started and stopped one step at a time. */
  readonly queue: SerialQueue
  open?: { readonly running: Running; readonly settings: unknown; started: boolean } | undefined
  /** The part has not taken the latest profile yet. This stays set while `configure` fails, so it is retried. */
  outdated?: boolean
}

/** The one life cycle of every module's parts. A part that fails is retried, and leaves the others running. */
export class RunningModules<Given extends Host> {
  readonly #host: Given
  readonly #slots: readonly Slot<Given>[]
  /** The parts are in the order of opening, so that each can stop before those that it needs. */
  readonly #opened = new Set<Slot<Given>>()
  readonly #changes: Topic<Running>
  #stage: 'early' | 'open' | 'started' | 'stopped' = 'early'

  constructor(parts: readonly Part<Given>[], host: Given) {
    this.#host = host
    this.#slots = parts.map(part => ({ part, queue: new SerialQueue() }))
    this.#changes = new Topic(host.records.log)
  }

  get running(): Running[] {
    return this.#slots.flatMap(({ open }) => open?.running ?? [])
  }

  /** Each part that has just been opened or stopped. */
  get changes(): Subscribable<Running> {
    return this.#changes
  }

  /** `openEarly`, `open` and `start` resolve after the first attempt at every part, however it ends. */
  openEarly(): Promise<void> {
    return this.#followAll()
  }

  open(): Promise<void> {
    if (this.#stage === 'early') this.#stage = 'open'
    return this.#followAll()
  }

  start(): Promise<void> {
    if (this.#stage !== 'stopped') this.#stage = 'started'
    return this.#followAll()
  }

  /**
   * The parts that go on have been told by the time that this returns. The promise waits for those that are new,
   * and not for those that stop, since a goodbye on the network can be slow.
   */
  async configure(): Promise<void> {
    const opening = this.#slots.flatMap(slot => {
      const isNew = !slot.open
      slot.outdated = true
      const followed = this.#follow(slot)
      return isNew ? [followed] : []
    })
    await Promise.all(opening)
  }

  /** Call this when the host gets its address after the start, since parts may be waiting for it. */
  reachable(): void {
    for (const slot of this.#slots) if (!this.#fits(slot)) void this.#follow(slot)
  }

  /** Tells the open parts that a listener has opened since the start. */
  listening(): void {
    for (const { part, open } of this.#slots)
      if (open?.running.listening) void this.#attempt(part, () => open.running.listening?.())
  }

  async need<Opened extends Running>(part: Part<never, Opened>): Promise<Opened> {
    const slot = this.#slots.find(it => it.part === part)
    const running = await slot?.queue.run(() => this.#openAsConfigured(slot))
    if (running) return running as Opened
    throw new HerculesError('NOT_SET_UP', `The part "${part.name}" is not set up.`)
  }

  async stop(): Promise<void> {
    this.#stage = 'stopped'
    await Promise.all(this.#slots.map(({ queue }) => queue.finished()))
    for (const slot of [...this.#opened].toReversed()) await this.#close(slot, false)
  }

  async #followAll(): Promise<void> {
    await Promise.all(this.#slots.map(slot => this.#follow(slot)))
  }

  /** Opens, starts or stops a part, to match the profile and the present stage. */
  async #follow(slot: Slot<Given>): Promise<void> {
    if (this.#stage === 'early' && !slot.part.early) return
    await this.#attempt(slot.part, async () => {
      if (slot.outdated && this.#fits(slot)) await slot.open?.running.configure?.(this.#host.profile())
      slot.outdated = false
      await slot.queue.run(async () => {
        await this.#openAsConfigured(slot)
        if (this.#stage !== 'started' || !slot.open || slot.open.started) return
        await slot.open.running.start?.()
        slot.open.started = true
      })
    })
  }

  #attempt({ name }: Part<Given>, start: () => unknown): Promise<void> {
    return this.#host.starter.start({ name, loss: texts.partFailed({ name }), start })
  }

  async #openAsConfigured(slot: Slot<Given>): Promise<Running | undefined> {
    if (this.#stage === 'stopped') return slot.open?.running
    if (!this.#fits(slot)) await this.#close(slot, this.#settingsOf(slot) === undefined)
    const settings = this.#settingsOf(slot)
    if (slot.open || settings === undefined) return slot.open?.running
    const profile = this.#host.profile()
    const running = await slot.part.open(this.#host)
    slot.open = { running, settings, started: false }
    this.#opened.add(slot)
    this.#changes.publish(running)
    if (profile === this.#host.profile()) return running
    // A reload came while the part was loading.
    if (this.#fits(slot)) await running.configure?.(this.#host.profile())
    return this.#openAsConfigured(slot)
  }

  async #close(slot: Slot<Given>, removed: boolean): Promise<void> {
    const running = slot.open?.running
    if (!running) return
    slot.open = undefined
    this.#opened.delete(slot)
    try {
      await running.stop?.({ removed })
    } catch (error) {
      this.#host.records.log.error(`The part "${slot.part.name}" did not stop cleanly`, {
        error: messageOf(error),
      })
    }
    if (this.#stage !== 'stopped') this.#changes.publish(running)
  }

  #settingsOf({ part }: Slot<Given>): unknown {
    return part.settings ? part.settings(this.#host.profile(), this.#host.address()) : ALWAYS
  }

  #fits(slot: Slot<Given>): boolean {
    return isDeepStrictEqual(slot.open?.settings, this.#settingsOf(slot))
  }
}
