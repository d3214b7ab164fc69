export { fleetOnHub } from './module.ts'
