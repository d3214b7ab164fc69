import type { Devices } from './devices.ts'
import type { Problems } from './problems.ts'

/** Refuses an output that its driver cannot keep safe. */
export function checkSafeLevels({ all, outputs }: Devices, problems: Problems): void {
  for (const { id, path, driver, options, failed } of all) {
    const output = outputs.find(candidate => candidate.id === id)
    if (!output || driver.type !== 'output' || failed.size > 0) continue
    const danger = driver.danger?.(options, output.safe)
    if (danger) problems.add([...path, danger.option], { code: 'UNSAFE_OUTPUT', message: danger.message })
  }
}
