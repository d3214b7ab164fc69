import { tokenize } from './tokens.ts'

const YES = 'yes|yeah|yep|yup|y|sure|ok|okay|go ahead|do it|please do|да|ага|угу|ок|конечно|давай|давайте'
const NO = 'no|nope|nah|n|cancel|never mind|нет|не|неа|не надо|не нужно|да нет|отмена'
const PLEASE = 'please|пожалуйста'
const THANKS = 'thanks|thank you|спасибо'

// "OK, thanks" may only end the conversation, so thanks count as consent only after a "yes".
const AGREES = new RegExp(`^((${YES})( (${YES}|${PLEASE}))*|(yes|да)( (${PLEASE}))? (${THANKS}))$`)
const DECLINES = new RegExp(`^(${NO})( (${NO}|${THANKS}))?$`)
const MAX_LENGTH = 60

/** Whether the whole text is a yes or a no. "Yes?" and "yes, but later" are neither. */
export function yesOrNo(text: string): 'yes' | 'no' | undefined {
  if (text.length > MAX_LENGTH) return undefined
  const { tokens, asked } = tokenize(text)
  const words = tokens.map(({ word }) => word).join(' ')
  if (asked) return undefined
  if (DECLINES.test(words)) return 'no'
  return AGREES.test(words) ? 'yes' : undefined
}
