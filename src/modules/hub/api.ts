export type { Roster } from './fleet/roster.ts'
export type { MemberView } from './fleet/views.ts'
export { fleetOnHub } from './module.ts'
export type { Findings, Survey } from './survey/survey.ts'
