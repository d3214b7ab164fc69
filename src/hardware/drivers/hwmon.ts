import { HWMON } from './support/kernel-devices.ts'
import { kernelInputDriver } from './support/kernel-inputs.ts'
import { texts } from './texts.ts'
import { badReading } from './support/values.ts'

const MICROJOULES_PER_KWH = 3.6e12

export const hwmon = kernelInputDriver({
  name: 'hwmon',
  root: HWMON,
  example: ['temp1', 'in0'],
  valueFile: /^(.+)_input$/,
  kinds: [
    { pattern: /^temp\d/, quantity: 'temperature', unit: '°C', divisor: 1000 },
    { pattern: /^humidity\d/, quantity: 'humidity', unit: '%', decimals: 0, divisor: 1000 },
    { pattern: /^in\d/, quantity: 'voltage', unit: 'V', decimals: 3, divisor: 1000 },
    { pattern: /^curr\d/, quantity: 'current', unit: 'A', decimals: 3, divisor: 1000 },
    { pattern: /^power\d/, quantity: 'power', unit: 'W', divisor: 1e6 },
    { pattern: /^energy\d/, quantity: 'energy', unit: 'kWh', decimals: 3, divisor: MICROJOULES_PER_KWH },
    { pattern: /^fan\d/, quantity: 'other', unit: 'rpm', decimals: 0, divisor: 1 },
  ],
  async read(input, attribute) {
    if (await attribute(`${input}_fault`)) throw badReading(texts.inputFault({ input }))
    return attribute(`${input}_input`)
  },
})
