import { messageOf } from './errors.ts'

export interface Finding {
  /** Only `failed` changes the exit status. */
  readonly status: 'ok' | 'warning' | 'failed' | 'skipped'
  /** What was seen and, unless all is well, how to fix it. */
  readonly message: string
}

export const ok = (message: string): Finding => ({ status: 'ok', message })
export const warning = (message: string): Finding => ({ status: 'warning', message })
export const failed = (message: string): Finding => ({ status: 'failed', message })
export const skipped = (message: string): Finding => ({ status: 'skipped', message })

export type Check = () => Finding | Finding[] | Promise<Finding | Finding[]>

/** Runs every check. One that throws is reported as failed, with its message, and the others still run. */
export async function attempt(...checks: readonly Check[]): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const check of checks) {
    try {
      findings.push(...[await check()].flat())
    } catch (error) {
      findings.push(failed(messageOf(error)))
    }
  }
  return findings
}
