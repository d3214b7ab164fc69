/** Finds the driver that a device names, among the built-in ones and the profile's own. */
import { resolve } from 'node:path'
import { textOf } from '../errors.ts'
import { nearest } from '../nearest.ts'
import type { DriverShape } from './driver-shape.ts'
import { besideFile } from './extends.ts'
import { didYouMean } from './keys.ts'
import type { Path, Problems } from './problems.ts'
import { missing } from './tidy.ts'
import { bareKey, type Fault, itemsOf, type MapNode, type Node, valueIn } from './tree.ts'
import type { Text } from '../messages.ts'
import { texts } from './texts.ts'

export interface DriverSources<D extends DriverShape> {
  readonly drivers: Readonly<Record<string, () => Promise<D>>>
  /** Gets the absolute path of a file that the top-level `drivers` names. */
  importDriver(file: string): Promise<D>
}

export class DriverFinder<D extends DriverShape> {
  /** The drivers that devices have asked for. */
  readonly used = new Map<string, D>()
  readonly #sources: DriverSources<D>
  readonly #problems: Problems
  readonly #known: Map<string, () => Promise<D>>
  readonly #imported = new Set<string>()
  #importFailed = false

  constructor(sources: DriverSources<D>, problems: Problems) {
    this.#sources = sources
    this.#problems = problems
    this.#known = new Map(Object.entries(sources.drivers))
  }

  /** Unlike other lists, `drivers` adds up along the chain: a parent's devices still need the parent's. */
  async importFor(chain: readonly MapNode[]): Promise<void> {
    const lists = chain.toReversed().flatMap(({ layers }) => valueIn(layers.flat(), 'drivers') ?? [])
    for (const item of lists.flatMap(itemsOf)) {
      const fault = await this.#import(item)
      if (!fault) continue
      this.#importFailed = true
      this.#problems.add(['drivers'], fault, item.at)
    }
  }

  async #import(item: Node): Promise<Fault | undefined> {
    const fault = (message: Text): Fault => ({ code: 'BAD_DRIVER', message })
    if (item.kind === 'broken') return item
    if (item.kind !== 'text') return fault(texts.notDriverFile)
    const file = resolve(besideFile(item.at.file, item.text))
    if (this.#imported.has(file)) return undefined
    this.#imported.add(file)
    try {
      const driver = await this.#sources.importDriver(file)
      if (this.#spell(driver.name)) return fault(texts.driverTaken({ name: driver.name }))
      this.#known.set(driver.name, async () => driver)
      return undefined
    } catch (error) {
      return fault(texts.driverFailed({ file: item.text, cause: textOf(error) }))
    }
  }

  /** Finds a device's driver, or reports why it cannot and returns undefined. */
  async find(node: Node | undefined, path: Path): Promise<D | undefined> {
    const name = node?.kind === 'text' ? this.#spell(node.text) : undefined
    const driver = await this.#known.get(name ?? '')?.()
    if (driver) this.used.set(driver.name, driver)
    // After a failed import an unknown name is not reported, since it is probably that driver's.
    else if (node?.kind !== 'text' || !this.#importFailed)
      this.#problems.add(path, this.#fault(node), node?.at)
    return driver
  }

  #spell(name: string): string | undefined {
    return [...this.#known.keys()].find(known => bareKey(known) === bareKey(name))
  }

  #fault(node: Node | undefined): Fault {
    const names = [...this.#known.keys()].sort()
    if (node?.kind === 'broken') return node
    if (node?.kind !== 'text') return missing('driver', names)
    const name = node.text.trim().slice(0, 60)
    const message = texts.noDriver({ name, fix: didYouMean(nearest(name, names), names) })
    return { code: 'UNKNOWN_DRIVER', message }
  }
}
