import { HerculesError } from '../../../base/errors.ts'
import { explain } from './failures.ts'
import { texts } from '../texts.ts'

interface Closable {
  close(): Promise<void> | void
}

interface HeldPin<Line> {
  /** This throws once the line is closed, since its file descriptor may by then be another pin's. */
  use<T>(action: (line: Line) => T): T
  readonly close: () => void
}

/** What a board has handed out: each pin to one user, and everything closed exactly once. */
export class OpenDevices {
  readonly #taken = new Map<string, string>()
  readonly #open = new Set<Closable>()

  /** Claims `resource` for one user, because sysfs would let two share it without an error. */
  async pin<Line extends { close(): void }>(
    gpio: number,
    open: () => Promise<Line>,
    resource = `GPIO${gpio}`,
  ): Promise<HeldPin<Line>> {
    const name = `GPIO${gpio}`
    this.#take(resource, name)
    const line = await open().catch((error: unknown) => {
      this.#taken.delete(resource)
      throw error
    })
    const claim: HeldPin<Line> = {
      use: action => {
        if (!this.#open.has(claim)) throw new HerculesError('CLOSED', texts.pinClosed({ name }))
        try {
          return action(line)
        } catch (error) {
          throw explain(error, { path: name, group: 'gpio' })
        }
      },
      close: () => {
        if (!this.#open.delete(claim)) return
        this.#taken.delete(resource)
        line.close()
      },
    }
    this.#open.add(claim)
    return claim
  }

  port<Port extends { close(): Promise<void> }>(port: Port): Port {
    this.#open.add(port)
    return { ...port, close: async () => (this.#open.delete(port) ? port.close() : undefined) }
  }

  /** Pins close at once, and one that fails does not keep the others open. */
  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#open].map(async claim => claim.close()))
    this.#open.clear()
  }

  #take(resource: string, name: string): void {
    const holder = this.#taken.get(resource)
    if (holder !== undefined) throw new HerculesError('PIN_BUSY', texts.pinShared({ name, holder }))
    this.#taken.set(resource, name)
  }
}
