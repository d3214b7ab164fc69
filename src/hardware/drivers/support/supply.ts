/** A Pi's alarm for a sagging supply. */
import type { KernelFiles } from '../../board/board.ts'
import { HerculesError } from '../../../base/errors.ts'
import { HWMON, kernelDevices, readKernelNumber } from './kernel-devices.ts'

/** Reads the alarm, which covers the last two seconds. */
export type SupplyAlarm = () => Promise<number>

export async function findSupplyAlarm(files: KernelFiles): Promise<SupplyAlarm | undefined> {
  const monitor = (await kernelDevices(files, HWMON)).find(({ name }) => name === 'rpi_volt')
  if (!monitor) return undefined
  return () => readKernelNumber(files, `${monitor.folder}/in0_lcrit_alarm`, 'Run "dmesg" for the reason.')
}

export async function isPi(files: KernelFiles): Promise<boolean> {
  const model = await files.read('/sys/firmware/devicetree/base/model').catch(() => '')
  return model.startsWith('Raspberry Pi')
}

export async function noSupplyAlarm(files: KernelFiles): Promise<HerculesError> {
  return new HerculesError(
    'READING_UNAVAILABLE',
    (await isPi(files))
      ? "This kernel cannot read the Pi's under-voltage alarm: Debian's is built without the driver. " +
          'Use Raspberry Pi OS, or watch the red light, which goes out when the supply sags.'
      : 'This machine does not report under-voltage.',
  )
}
