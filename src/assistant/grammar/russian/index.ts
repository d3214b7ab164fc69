import { AMOUNTS } from './amounts.ts'
import { CHAT } from './chat.ts'
import { COMMANDS } from './commands.ts'
import { MOOD } from './mood.ts'
import { QUESTIONS } from './questions.ts'
import { REASONS } from './reasons.ts'

export const russian = [AMOUNTS, CHAT, COMMANDS, MOOD, QUESTIONS, REASONS]
