import { duration, flag, optional } from '../../base/profile/fields.ts'
import { HOUR, SECOND } from '../../base/duration.ts'
import { defineDriver } from '../driver.ts'
import { CO2_READING, SIMULATED_CO2 } from './support/air.ts'
import * as serial from './support/serial.ts'
import { serialWiring } from './support/wiring.ts'
import { texts } from './texts.ts'

const [READ, SELF_CALIBRATION] = [0x86, 0x79]
const [ON, OFF] = [0xa0, 0x00]

const REPLY: serial.FrameFormat = {
  part: 'MH-Z19',
  header: Buffer.of(0xff, READ),
  length: 9,
  intact: frame => frame[8] === checksum(frame),
  timeoutMs: SECOND,
  advice: texts.needs5V,
}

export const mhZ19 = defineDriver({
  name: 'mh-z19',
  type: 'sensor',
  options: {
    ...serial.serialOptions,
    selfCalibration: optional(flag()),
    warmUp: optional(duration({ min: 0, max: HOUR }), '3m'),
  },
  minEvery: 5 * SECOND,
  claims: serial.serialClaims,
  wiring: () => serialWiring('Vin'),
  readings: () => ({ co2: CO2_READING }),
  simulate: () => ({ co2: SIMULATED_CO2 }),
  async open({ port, selfCalibration, warmUp }, context) {
    const line = await serial.openFramedLine(context, port, REPLY)
    let configured = selfCalibration === undefined
    return {
      async read() {
        const reply = await line.next(command(READ))
        // The setting is sent only after a reply, when the sensor is known to be listening.
        if (!configured) await line.write(command(SELF_CALIBRATION, selfCalibration ? ON : OFF))
        configured = true
        return { co2: serial.warmingUp(context.clock, REPLY.part, warmUp) ?? reply.readUInt16BE(2) }
      },
      close: () => line.close(),
    }
  },
})

function command(code: number, argument = 0): Buffer {
  const frame = Buffer.of(0xff, 0x01, code, argument, 0, 0, 0, 0, 0)
  frame[8] = checksum(frame)
  return frame
}

function checksum(frame: Buffer): number {
  return -serial.sumOf(frame.subarray(1, 8)) & 0xff
}
