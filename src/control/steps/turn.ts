/** The steps `turnOn` and `turnOff`. */
import * as v from 'valibot'
import { duration, id, optional, readNumber, reject, scalar } from '../../base/profile/fields.ts'
import type { StepKind, Switching } from './kind.ts'
import { texts } from './texts.ts'

export function readLevel(written: string): number {
  const share = written.endsWith('%') ? readNumber(written.slice(0, -1).trim()) / 100 : readNumber(written)
  return share >= 0 && share <= 1 ? share : reject(written, texts.level)
}

export const level = v.pipe(scalar('a level from 0 to 1', readLevel), v.metadata({ share: true }))

type On = { turnOn: string; for?: number | undefined; level?: number | undefined }
type Off = { turnOff: string; for?: number | undefined }

const on = (step: On): Switching => ({ output: step.turnOn, on: true, forMs: step.for, level: step.level })
const off = (step: Off): Switching => ({ output: step.turnOff, on: false, forMs: step.for })

export const turnOn: StepKind<On> = {
  key: 'turnOn',
  fields: { turnOn: id(), for: optional(duration()), level: optional(level) },
  devices: { turnOn: 'output' },
  tool: 'set_output',
  switches: step => [on(step)],
  describe: worded => texts.on({ output: worded.turnOn, level: worded.level, time: worded.for }),
  run: (step, context) => context.switch(on(step)),
}

export const turnOff: StepKind<Off> = {
  key: 'turnOff',
  fields: { turnOff: id(), for: optional(duration()) },
  devices: { turnOff: 'output' },
  tool: 'set_output',
  switches: step => [off(step)],
  describe: worded => texts.off({ output: worded.turnOff, time: worded.for }),
  run: (step, context) => context.switch(off(step)),
}
