/** The failures that every bus shares, each with its fix. */
import { codeOf, HerculesError, messageOf } from '../../../base/errors.ts'
import { texts } from '../texts.ts'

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
  return isForbidden(cause)
    ? new HerculesError('NO_PERMISSION', texts.forbidden({ path, group }), { cause })
    : new HerculesError('HARDWARE_FAILED', texts.failed({ path, cause: messageOf(cause) }), { cause })
}

/** npm leaves out an optional module that fails to build, and does not say so. */
export async function optionalModule<T>(name: string, purpose: string, loading: Promise<T>): Promise<T> {
  try {
    return await loading
  } catch (cause) {
    const [reason = ''] = messageOf(cause).split('\n')
    throw new HerculesError('MODULE_MISSING', texts.noModule({ purpose, name, reason }), { cause })
  }
}
