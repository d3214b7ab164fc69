export { gardenOnAgent, gardenOnHub } from './module.ts'
