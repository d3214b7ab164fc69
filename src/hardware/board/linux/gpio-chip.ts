/** What the two GPIO back ends share: their interface, and the choice of a chip. */
import { HerculesError } from '../../../base/errors.ts'
import type { Board } from '../board.ts'
import { texts } from '../texts.ts'

export type Gpio = Pick<Board, 'output' | 'input'>

export const CHIP_NAME = /^gpiochip\d+$/

/** The chip behind the 40-pin header of a Pi up to the 3, of a Pi 4 and of a Pi 5. */
const HEADER_LABELS = ['pinctrl-bcm2835', 'pinctrl-bcm2711', 'pinctrl-rp1']

export interface Chip {
  readonly label: string
  readonly lines: number
  /** `/dev/gpiochipN`, where it is known. */
  readonly path?: string
}

/** Finds a chip by label, or by what the profile wants, since its number moves between kernels. */
export function findChip<T extends Chip>(chips: readonly T[], wanted: string | undefined): T | undefined {
  return chips.find(({ label, path }) =>
    wanted === undefined ? HEADER_LABELS.includes(label) : wanted === label || wanted === path,
  )
}

/** The chip that has line `gpio`, or an error that lists the chips there are. */
export function chipFor<T extends Chip>(gpio: number, chips: readonly T[], wanted: string | undefined): T {
  const chip = findChip(chips, wanted)
  if (!chip) {
    const labels = [...new Set(chips.map(({ label }) => `"${label}"`))].join(', ')
    throw new HerculesError('GPIO_CHIP_NOT_FOUND', texts.noChip({ wanted, labels }))
  }
  if (!Number.isInteger(gpio) || gpio < 0 || gpio >= chip.lines)
    throw new HerculesError('NO_SUCH_PIN', texts.noPin({ gpio, chip: chip.label, last: chip.lines - 1 }))
  return chip
}
