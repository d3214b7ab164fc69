import { defineTexts } from '../../../base/messages.ts'
import { count } from '../../wording/english.ts'
import { count as russianCount } from '../../wording/russian.ts'

const en = {
  acknowledgeOne: (p: { id: string }) => `Acknowledge alert ${p.id}`,
  acknowledgeAll: 'Acknowledge all alerts',
  offerToAcknowledge: 'Acknowledge the alerts?',
  noAlerts: 'No alerts.',
  alerts: ({ n }: { n: number }) => `${count(n, 'alert')}:`,
  acknowledgedMark: 'acknowledged',
  acknowledged: ({ n }: { n: number }) =>
    n === 0 ? 'There is nothing to acknowledge.' : `Acknowledged ${count(n, 'alert')}.`,
  silencedUntilOver: ({ name }: { name: string }) =>
    `That also silenced the ${name}, which stays silent for as long as this cause lasts. A new one will still sound it.`,
  raisedAndEnded: ({ raisedAt, endedAt }: Record<'raisedAt' | 'endedAt', string>) =>
    `raised ${raisedAt}, ended ${endedAt}`,
  endedHeading: 'Ended in the last 24 hours:',
  endedNone: 'None ended in the last 24 hours.',
  endedMore: 'There were more before these. The dashboard lists them.',
}

const ru: typeof en = {
  acknowledgeOne: p => `Подтвердить оповещение ${p.id}`,
  acknowledgeAll: 'Подтвердить все оповещения',
  offerToAcknowledge: 'Подтвердить оповещения?',
  noAlerts: 'Оповещений нет.',
  alerts: ({ n }) => `${russianCount(n, ['оповещение', 'оповещения', 'оповещений'])}:`,
  acknowledgedMark: 'подтверждено',
  acknowledged: ({ n }) => (n === 0 ? 'Подтверждать нечего.' : `Подтверждено оповещений: ${n}.`),
  silencedUntilOver: ({ name }) =>
    `Заодно заглушён сигнал (${name}): он будет молчать, пока сохраняется эта причина. При новой он включится.`,
  raisedAndEnded: ({ raisedAt, endedAt }) => `начало ${raisedAt}, конец ${endedAt}`,
  endedHeading: 'За последние сутки закончились:',
  endedNone: 'Закончившихся за последние сутки нет.',
  endedMore: 'До них были и другие: они есть на панели.',
}

declare module '../../../base/messages.ts' {
  interface Catalogue {
    alertReplies: typeof en
  }
}

export const texts = defineTexts('alertReplies', { en, ru })
