export { syncOnAgent } from './module.ts'
export { hubSection } from './config.ts'
