export { defineDriver } from './devices/driver.ts'
export { option } from './devices/option.ts'
