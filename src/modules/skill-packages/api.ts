export { packagesOnAgent } from './module.ts'
export type { SkillPackages } from './on-agent.ts'
