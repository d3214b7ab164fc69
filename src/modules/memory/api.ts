export type { Facts } from './facts.ts'
export { memoryOnAgent } from './module.ts'
