import type { DriverShape } from './driver-shape.ts'
import type { Nodes } from './keys.ts'
import type { Path } from './problems.ts'

/** A device whose driver is found and whose options are read. */
export interface Device<Driver extends DriverShape = DriverShape> {
  readonly id: string
  readonly path: Path
  readonly driver: Driver
  /** The options that are named in `failed` may be missing here. */
  readonly options: Readonly<Record<string, unknown>>
  readonly shown: object
  readonly failed: ReadonlySet<string>
  /** The keys that are not the driver's. */
  readonly nodes: Nodes
}

/** Asks a driver about options that may be incomplete, in which case the driver is allowed to throw. */
export function askDriver<Answer>({ failed }: Device, question: () => Answer): Answer | undefined {
  try {
    return question()
  } catch (error) {
    if (failed.size === 0) throw error
    return undefined
  }
}
