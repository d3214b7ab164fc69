import { defineTexts } from '../../../base/messages.ts'
import { accusative, ending } from '../../../base/profile/labels.ts'
import { be, type Subject } from '../../wording/english.ts'

const en = {
  handBack: (p: { output: string }) => `Hand ${p.output} back to its rules`,
  clearLock: (p: { output: string }) => `Unlock ${p.output}`,
  allAutomatic: 'Everything is on automatic already.',
  offerToResume: ({ names }: { names: string[] }) => `Put the ${names.join(', the ')} back to automatic?`,
  offerToUnlock: ({ names }: { names: string[] }) => `Unlock the ${names.join(', the ')}?`,
  resume: ({ subject, changed }: { subject: Subject; changed: boolean }) =>
    `The ${subject.name} ${be(subject)} ${changed ? 'back to automatic' : 'on automatic already'}.`,
  unlock: ({ subject, changed }: { subject: Subject; changed: boolean }) =>
    `The ${subject.name} ${be(subject)} ${changed ? 'unlocked' : 'not locked'}.`,
}

const ru: typeof en = {
  handBack: p => `Вернуть выход «${p.output}» в автоматический режим`,
  clearLock: p => `Разблокировать выход «${p.output}»`,
  allAutomatic: 'Всё и так в автоматическом режиме.',
  offerToResume: ({ names }) =>
    `Вернуть ${names.map(name => accusative(name)).join(', ')} в автоматический режим?`,
  offerToUnlock: ({ names }) => `Разблокировать ${names.map(name => accusative(name)).join(', ')}?`,
  resume: ({ subject: { name }, changed }) =>
    changed
      ? `Вернул ${accusative(name)} в автоматический режим.`
      : `Менять нечего: ${name} и так в автоматическом режиме.`,
  unlock: ({ subject: { name }, changed }) =>
    changed ? `Разблокировал ${accusative(name)}.` : `Менять нечего: ${name} не заблокирован${ending(name)}.`,
}

declare module '../../../base/messages.ts' {
  interface Catalogue {
    releaseReplies: typeof en
  }
}

export const texts = defineTexts('releaseReplies', { en, ru })
