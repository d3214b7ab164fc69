import type { KernelFiles } from '../../board/board.ts'
import { codeOf, HerculesError, textOf } from '../../../base/errors.ts'
import type { Text } from '../../../base/messages.ts'
import { texts } from '../texts.ts'
import { badReading } from './values.ts'

export const IIO = '/sys/bus/iio/devices'
export const HWMON = '/sys/class/hwmon'

export interface KernelDevice {
  /** Folders are numbered in the order that drivers loaded, so this is good only until the next boot. */
  readonly folder: string
  readonly name: string
  /** Where the device hangs, such as `/sys/devices/platform/soc/fe804000.i2c/i2c-1/1-0044`. */
  readonly path: string
}

/** The devices under `IIO` or `HWMON`. */
export async function kernelDevices(files: KernelFiles, root: string): Promise<KernelDevice[]> {
  const devices: KernelDevice[] = []
  for (const entry of await files.list(root)) {
    const folder = `${root}/${entry}`
    try {
      const name = (await files.read(`${folder}/name`)).trim()
      const path = (await files.realPath(folder)).replace(/(\/hwmon)?\/(hwmon|iio:device)\d+$/, '')
      devices.push({ folder, name, path })
    } catch {
      // The device has no name, or was unplugged a moment ago, so it is left out.
    }
  }
  return devices
}

/** `advice` says what to check when the kernel has no number to give. */
export async function readKernelNumber(files: KernelFiles, path: string, advice: Text): Promise<number> {
  const text = await files.read(path).catch((error: unknown) => {
    const message = texts.unreadable({ path, cause: codeOf(error) ?? textOf(error), advice })
    throw new HerculesError('BAD_READING', message, { cause: error })
  })
  if (/^-?\d+(\.\d+)?$/.test(text.trim())) return Number(text)
  throw badReading(texts.notNumber({ path, advice }))
}
