import { defineTexts } from '../../base/messages.ts'

const en = {
  failing: (p: { version: number; name: string; good: number; runs: number; fall: string }) =>
    `Version ${p.version} of the skill ${p.name} succeeded in ${p.good} of its last ${p.runs} runs${p.fall}.`,
  fall: (p: { good: number; runs: number }) => `, after ${p.good} of the ${p.runs} before`,
  rollBack: (p: { to: number }) => `Roll it back to version ${p.to}.`,
  remove: 'Remove it, with all its versions.',
  revise: (p: { without: string[] }) =>
    `Make a new version without ${p.without.map(it => `"${it}"`).join(' and ')}.`,
  found: (p: { count: number }) =>
    `The daily reflection has ${p.count} new finding${p.count > 1 ? 's' : ''}. Run \`hercules-edge reflect\`.`,
  changed: (p: { name: string }) =>
    `The skill ${p.name} has changed since this was proposed, so nothing was done. Run hercules-edge reflect again.`,
  removed: (p: { name: string }) => `Removed the skill ${p.name}.`,
  inForce: (p: { name: string; version: number }) =>
    `Version ${p.version} of the skill ${p.name} is in force.`,
}

const ru: typeof en = {
  failing: p =>
    `Версия ${p.version} навыка ${p.name} справилась в ${p.good} из последних ${p.runs} запусков${p.fall}.`,
  fall: p => `, а до того — в ${p.good} из ${p.runs}`,
  rollBack: p => `Вернуть версию ${p.to}.`,
  remove: 'Удалить его со всеми версиями.',
  revise: p => `Сделать новую версию без фраз: ${p.without.map(it => `«${it}»`).join(', ')}.`,
  found: p => `Ежедневный разбор дал новые выводы: ${p.count}. Выполните \`hercules-edge reflect\`.`,
  changed: p =>
    `Навык ${p.name} изменился после этого предложения, поэтому ничего не сделано. Выполните hercules-edge reflect ещё раз.`,
  removed: p => `Навык ${p.name} удалён.`,
  inForce: p => `Действует версия ${p.version} навыка ${p.name}.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    reflection: typeof en
  }
}

export const texts = defineTexts('reflection', { en, ru })
