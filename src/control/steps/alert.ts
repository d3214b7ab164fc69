/** The step `alert`. */
import type { Severity } from '../../base/notices.ts'
import { choice, optional, text } from '../../base/profile/fields.ts'
import { namesIn } from '../../base/template.ts'
import type { StepKind } from './kind.ts'
import { texts } from './texts.ts'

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
  describe: worded =>
    texts.send({ text: worded.alert, ru: worded.ru, severity: worded.severity ?? 'warning' }),
  run: (_, context) => context.alert(),
}
