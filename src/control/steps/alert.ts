/** The step `alert`. */
import { defineTexts } from '../../base/messages.ts'
import type { Severity } from '../../base/notices.ts'
import { choice, optional, text } from '../../base/profile/fields.ts'
import { namesIn } from '../../base/template.ts'
import type { StepKind } from './kind.ts'

// The text is quoted, so that no wording of an alert can pass for another part of a description.
const en = {
  send: (p: { text: string; severity: string }) =>
    `send the ${{ info: 'notice', critical: 'critical alert' }[p.severity] ?? 'warning'} ${JSON.stringify(p.text)}`,
}

const ru: typeof en = {
  send: p =>
    `отправлять ${{ info: 'сообщение', critical: 'тревогу' }[p.severity] ?? 'предупреждение'} ${JSON.stringify(p.text)}`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    alertStep: typeof en
  }
}

const texts = defineTexts('alertStep', { en, ru })

export const alert: StepKind<{ alert: string; ru?: string | undefined; severity?: Severity | undefined }> = {
  key: 'alert',
  fields: {
    alert: text({ maxLength: 500 }),
    ru: optional(text({ maxLength: 500 })),
    severity: optional(choice(['info', 'warning', 'critical'])),
  },
  check(step, names) {
    for (const name of [step.alert, step.ru ?? ''].flatMap(it => namesIn(it))) names.term(name)
  },
  raises: step => ({ en: step.alert, ru: step.ru, severity: step.severity ?? 'warning' }),
  describe: worded => texts.send({ text: worded.alert, severity: worded.severity ?? 'warning' }),
  run: (_, context) => context.alert(),
}
