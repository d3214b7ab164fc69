import { EventEmitter } from 'node:events'
import type modbusSerial from 'modbus-serial'
import { optionalModule } from '../board/linux/failures.ts'
import { integer, optional } from '../../base/profile/fields.ts'
import { SECOND } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import { defineDriver, type Values } from '../driver.ts'
import { type FramedLine, openFramedLine, serialClaims, serialOptions } from './support/serial.ts'
import { serialWiring } from './support/wiring.ts'
import { texts } from './texts.ts'
import { badReading } from './support/values.ts'

type Modbus = typeof modbusSerial.default

const READ_INPUT_REGISTERS = 0x04
const REGISTERS = 10
/** A meter answers at this address whatever its own is. */
const ANY_METER = 0xf8

export const pzem004t = defineDriver({
  name: 'pzem-004t',
  type: 'sensor',
  options: { ...serialOptions, address: optional(integer({ min: 1, max: ANY_METER }), 1) },
  minEvery: SECOND,
  claims: serialClaims,
  wiring: () => ({ ...serialWiring('5V', { levelShifter: true }), notes: ['mains'] }),
  // The ranges go far past the rating: a broken neutral gives 400 V, and a failing generator 40 Hz.
  readings: () => ({
    voltage: { quantity: 'voltage', unit: 'V', range: [0, 1000] },
    current: { quantity: 'current', unit: 'A', decimals: 2, range: [0, 1000] },
    power: { quantity: 'power', unit: 'W', decimals: 0, range: [0, 1_000_000] },
    energy: { quantity: 'energy', unit: 'kWh', decimals: 3 },
    frequency: { quantity: 'frequency', unit: 'Hz', range: [0, 1000] },
    'power-factor': { quantity: 'power-factor', unit: '', decimals: 2, range: [0, 1] },
  }),
  simulate: () => ({
    voltage: { typical: 230, swing: -2, noise: 0.8 },
    current: { typical: 1.83, swing: 0.92, noise: 0.04 },
    power: { typical: 400, swing: 200, noise: 10 },
    energy: { typical: 0 },
    frequency: { typical: 50, noise: 0.05 },
    'power-factor': { typical: 0.95, noise: 0.01 },
  }),
  async open({ port, address }, context) {
    const modbus = await loadModbus()
    const line = await openFramedLine(context, port, {
      part: 'PZEM-004T',
      header: Buffer.of(address, READ_INPUT_REGISTERS, 2 * REGISTERS),
      length: 5 + 2 * REGISTERS,
      timeoutMs: SECOND,
      advice: texts.checkMeter({ address, any: ANY_METER }),
    })
    return {
      read: async () => valuesOf(await readRegisters(modbus, line, address)),
      close: () => line.close(),
    }
  },
})

async function loadModbus(): Promise<Modbus> {
  const loaded = await optionalModule('modbus-serial', 'The PZEM-004T', import('modbus-serial'))
  // The library is CommonJS, so its default export is inside the one that Node makes.
  return loaded.default.default
}

/** The library builds the request and checks the reply; the board's line and the agent's clock carry them. */
function readRegisters(Client: Modbus, line: FramedLine, address: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const port: EventEmitter = Object.assign(new EventEmitter(), {
      isOpen: true,
      open: (done: () => void) => done(),
      write: (request: Buffer) => line.next(request).then(reply => port.emit('data', reply), reject),
    })
    const client = new Client(port)
    client.open()
    client.writeFC4(address, 0, REGISTERS, (error, result) => {
      if (!error) return resolve(result.buffer)
      reject(badReading(texts.meterGarbled({ cause: messageOf(error) })))
    })
  })
}

function valuesOf(registers: Buffer): Values {
  const word = (register: number): number => registers.readUInt16BE(2 * register)
  const lowWordFirst = (register: number): number => word(register) + word(register + 1) * 0x10000
  return {
    voltage: word(0) / 10,
    current: lowWordFirst(1) / 1000,
    power: lowWordFirst(3) / 10,
    energy: lowWordFirst(5) / 1000,
    frequency: word(7) / 10,
    'power-factor': word(8) / 100,
  }
}
