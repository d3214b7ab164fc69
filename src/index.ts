export type { Actuator, Sensor, SensorContext, Values } from './devices/driver.ts'
export { defineDriver } from './devices/driver.ts'
export { option } from './devices/option.ts'
