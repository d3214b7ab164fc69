import type { ReadingShape } from '../../base/profile/driver-shape.ts'
import { duration, optional } from '../../base/profile/fields.ts'
import { HOUR, SECOND } from '../../base/duration.ts'
import { defineDriver } from '../driver.ts'
import * as serial from './support/serial.ts'
import { serialWiring } from './support/wiring.ts'
import { texts } from './texts.ts'

const FRAME: serial.FrameFormat = {
  part: 'PMS5003',
  header: Buffer.of(0x42, 0x4d, 0x00, 0x1c),
  length: 32,
  intact: frame => frame.readUInt16BE(30) === serial.sumOf(frame.subarray(0, 30)),
  // The sensor sends without being asked, but in steady air only every two seconds or so.
  timeoutMs: 5 * SECOND,
  advice: texts.needsSet,
}

const DUST: Omit<ReadingShape, 'quantity'> = { unit: 'µg/m³', decimals: 0 }

export const pms5003 = defineDriver({
  name: 'pms5003',
  type: 'sensor',
  options: { ...serial.serialOptions, warmUp: optional(duration({ min: 0, max: HOUR }), '30s') },
  minEvery: 3 * SECOND,
  claims: serial.serialClaims,
  wiring: () => serialWiring('VCC'),
  readings: () => ({
    pm1: { quantity: 'pm1', ...DUST },
    pm25: { quantity: 'pm25', ...DUST },
    pm10: { quantity: 'pm10', ...DUST },
  }),
  simulate: () => ({
    pm1: { typical: 5, swing: 2, noise: 0.4 },
    pm25: { typical: 8, swing: 3, noise: 0.6 },
    pm10: { typical: 11, swing: 4, noise: 0.8 },
  }),
  async open({ port, warmUp }, context) {
    const line = await serial.openFramedLine(context, port, FRAME)
    return {
      async read() {
        const frame = await line.next()
        const early = serial.warmingUp(context.clock, FRAME.part, warmUp)
        // These are the figures for ambient air. The three before them are for the factory's test dust.
        const at = (offset: number): number | Error => early ?? frame.readUInt16BE(offset)
        return { pm1: at(10), pm25: at(12), pm10: at(14) }
      },
      close: () => line.close(),
    }
  },
})
