/** What the generic `iio` and `hwmon` drivers share: one input of one chip, and the unit that it comes in. */
import type { KernelFiles } from '../../board/board.ts'
import type { ReadingShape } from '../../../base/profile/driver-shape.ts'
import { type Field, optional, scalar, text } from '../../../base/profile/fields.ts'
import { HerculesError } from '../../../base/errors.ts'
import { defineDriver, type SensorDriver } from '../../driver.ts'
import { kernelDevices, readKernelNumber } from './kernel-devices.ts'
import type { Text } from '../../../base/messages.ts'
import { texts } from '../texts.ts'
import { unavailable } from './values.ts'

/** Inputs whose name fits `pattern` measure this. `divisor` turns the kernel's unit into `unit`. */
interface InputKind extends ReadingShape {
  readonly pattern: RegExp
  readonly divisor: number
}

/** Reads a file in the chip's folder; undefined if there is none. */
export type ReadAttribute = (name: string) => Promise<number | undefined>

export interface Subsystem {
  readonly name: string
  readonly root: string
  readonly example: readonly string[]
  /** Matches a file that holds a value, and captures its input's name. */
  readonly valueFile: RegExp
  readonly kinds: readonly InputKind[]
  /** Reads an input in the kernel's unit, or gives undefined if the chip has no such input. */
  readonly read: (input: string, attribute: ReadAttribute) => Promise<number | undefined>
}

const UNKNOWN_KIND: InputKind = { pattern: /^/, quantity: 'other', unit: '', decimals: 3, divisor: 1 }

const chipOptions = { chip: text(), device: optional(text()) }

type Options = typeof chipOptions & { input: Field<string> }

export function kernelInputDriver(subsystem: Subsystem): SensorDriver<Options> {
  const kindOf = (input: string): InputKind =>
    subsystem.kinds.find(kind => kind.pattern.test(input)) ?? UNKNOWN_KIND
  return defineDriver({
    name: subsystem.name,
    type: 'sensor',
    options: { ...chipOptions, input: inputField(subsystem) },
    readings({ input }) {
      const { quantity, unit, decimals } = kindOf(input)
      return { value: { quantity, unit, decimals } }
    },
    open: async ({ chip, device, input }, { board: { files } }) => ({
      async read() {
        // The chip is found afresh each time, because its number can change when it is plugged in again.
        const folder = await findChip(files, subsystem.root, chip, device)
        return { value: (await readInput(files, subsystem, folder, input)) / kindOf(input).divisor }
      },
    }),
  })
}

/** The field also accepts the name of the input's file, since that is what people see. */
function inputField({ valueFile, example }: Subsystem): Field<string> {
  return scalar("an input's name", typed => {
    const name = typed.toLowerCase()
    if (/^[a-z][\w-]{0,59}$/.test(name)) return valueFile.exec(name)?.[1] ?? name
    throw new HerculesError('BAD_VALUE', texts.notInput({ text: typed.slice(0, 60), example }))
  })
}

async function findChip(files: KernelFiles, root: string, chip: string, device?: string): Promise<string> {
  const all = await kernelDevices(files, root)
  const part = `/${device ?? ''}/`.replace(/\/+/g, '/')
  const fitting = all.filter(
    ({ name, path }) => name.toLowerCase() === chip.toLowerCase() && `${path}/`.includes(part),
  )
  const [found, another] = fitting
  if (found && !another) return found.folder
  if (another) {
    const paths = fitting.map(({ path }) => path).join(', ')
    throw new HerculesError('SENSOR_AMBIGUOUS', texts.severalChips({ chip, paths }))
  }
  const at = (name: string, path?: string): Text => (path ? texts.chipAt({ name, path }) : name)
  const others = all.map(({ name, path }) => at(name, path))
  throw new HerculesError('SENSOR_MISSING', texts.noChip({ chip: at(chip, device), root, others }))
}

async function readInput(files: KernelFiles, of: Subsystem, folder: string, input: string): Promise<number> {
  const names = await files.list(folder)
  const value = await of.read(input, async name =>
    names.includes(name) ? readKernelNumber(files, `${folder}/${name}`, texts.checkChip) : undefined,
  )
  if (value !== undefined) return value
  const inputs = new Set(names.flatMap(name => of.valueFile.exec(name)?.[1] ?? []))
  throw unavailable(texts.noInput({ folder, input, inputs: [...inputs].join(', ') }))
}
