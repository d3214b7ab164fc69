export type { Actuator, Sensor, SensorContext, Values } from './hardware/driver.ts'
export { defineDriver } from './hardware/driver.ts'
export { option } from './hardware/option.ts'
