export { gardenOnAgent, gardenOnHub } from './module.ts'
export { type Asker, askerOf } from './protocol/asker.ts'
export type { Item } from './protocol/item.ts'
export {
  allows,
  BASE_METHODS,
  type CallMethod,
  HUB_METHODS,
  MAX_GARDEN_BODY_BYTES,
  type Methods,
} from './protocol/methods.ts'
