/** A Pi's alarm for a sagging supply. */
import type { KernelFiles } from '../../board/board.ts'
import { HerculesError } from '../../../base/errors.ts'
import { HWMON, kernelDevices, readKernelNumber } from './kernel-devices.ts'
import { texts } from '../texts.ts'
import { unavailable } from './values.ts'

/** Reads the alarm, which covers the last two seconds. */
export type SupplyAlarm = () => Promise<number>

export async function findSupplyAlarm(files: KernelFiles): Promise<SupplyAlarm | undefined> {
  const monitor = (await kernelDevices(files, HWMON)).find(({ name }) => name === 'rpi_volt')
  if (!monitor) return undefined
  return () => readKernelNumber(files, `${monitor.folder}/in0_lcrit_alarm`, texts.seeDmesg)
}

export async function isPi(files: KernelFiles): Promise<boolean> {
  const model = await files.read('/sys/firmware/devicetree/base/model').catch(() => '')
  return model.startsWith('Raspberry Pi')
}

export async function noSupplyAlarm(files: KernelFiles): Promise<HerculesError> {
  return unavailable((await isPi(files)) ? texts.noSupplyDriver : texts.noSupplyAlarm)
}
