/** The failures that every bus shares, each with its fix. */
import { codeOf, HerculesError, messageOf } from '../../../base/errors.ts'

export const BOOT_CONFIG = '/boot/firmware/config.txt'

/** A device file or folder, and the group that may use it on Raspberry Pi OS. */
export interface Device {
  readonly path: string
  readonly group: 'gpio' | 'i2c' | 'dialout'
}

export function isForbidden(error: unknown): boolean {
  const code = codeOf(error)
  return code === 'EACCES' || code === 'EPERM' || code === 'EROFS'
}

/** Turns what the kernel said about a device into an error for people. One of ours passes through. */
export function explain(cause: unknown, { path, group }: Device): HerculesError {
  if (cause instanceof HerculesError) return cause
  if (!isForbidden(cause)) {
    return new HerculesError(
      'HARDWARE_FAILED',
      `${path} failed (${messageOf(cause)}). Run "dmesg" to see the kernel's reason.`,
      { cause },
    )
  }
  return new HerculesError(
    'NO_PERMISSION',
    `This user may not use ${path}. Run "sudo usermod -aG ${group} USER" for the user that runs the agent, ` +
      'then log in again or restart the service.',
    { cause },
  )
}

/** npm leaves out an optional module that fails to build, and does not say so. */
export async function optionalModule<T>(name: string, purpose: string, loading: Promise<T>): Promise<T> {
  try {
    return await loading
  } catch (cause) {
    const [reason] = messageOf(cause).split('\n')
    throw new HerculesError(
      'MODULE_MISSING',
      `${purpose} needs the module "${name}", which did not load (${reason}). ` +
        'Run "sudo apt install build-essential python3", then install hercules-edge again.',
      { cause },
    )
  }
}
