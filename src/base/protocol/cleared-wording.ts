/** How an alert that keeps coming and going reads while its cause is away. */
import type { Wording } from '../notices.ts'
import { inEnglish } from '../messages.ts'

const CLEARED = /^Cleared for now, after coming and going (\d+) times: (.*)$/s

export function clearedWording(times: number, { message, russian }: Wording): Wording {
  return {
    message: `Cleared for now, after coming and going ${times} times: ${inEnglish(message)}`,
    russian: russian && clearedInRussian(times, russian),
  }
}

export function clearedInRussian(times: number, cause: string): string {
  return `Пока прошло (то появлялось, то пропадало; повторов: ${times}). Было: ${cause}`
}

/** Takes such a message apart, for those who have only its text, as a hub does. */
export function parseCleared(message: string): { times: number; cause: string } | undefined {
  const [, times, cause] = CLEARED.exec(message) ?? []
  return cause === undefined ? undefined : { times: Number(times), cause }
}
