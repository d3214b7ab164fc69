export { sessionsSchema } from './schema.ts'
