/** The words of a report, and its forms of numbers and dates. */
import { russianForm } from '../../../base/language.ts'
import { defineTexts } from '../../../base/messages.ts'

const en = {
  number: (p: { digits: string }) => p.digits,
  date: (p: { iso: string }) => p.iso,
  simulatedTitle: 'Simulated: ',
  simulatedData: 'SIMULATED DATA. This is not a record of real measurements.',
  period: (p: { from: string; to: string }) => `From ${p.from} to ${p.to}`,
  madeAt: (p: { at: string }) => `Made by Hercules Edge at ${p.at}`,
  noChannels: 'The log has no channels.',
  footer: `In a chart, the line is the mean, the shade around it the range, dashes are limits and hatching is a gap.
Means are weighted by time. Mean kinetic temperature uses ΔH = 83.144 kJ/mol. Failed reads and gaps are in no figure
but coverage, which is the share of the period that has a value. Each value is judged by the limits that held when it was read.`,
  readEvery: (p: { every: string }) => `read every ${p.every}`,
  limits: (p: { min: string; max: string; unit: string }) =>
    p.min && p.max
      ? `limits ${p.min} to ${p.max} ${p.unit}`
      : `limit ${p.min || p.max} ${p.unit} at ${p.min ? 'least' : 'most'}`,
  noValues: 'No values in this period. Coverage is 0%.',
  chartOf: (p: { name: string }) => `Chart of ${p.name}`,
  on: 'On or open',
  ofTheTime: (p: { share: string }) => `${p.share} of the time`,
  under: (p: { share: string }) => `under ${p.share}`,
  over: (p: { share: string }) => `over ${p.share}`,
  minimum: 'Minimum',
  maximum: 'Maximum',
  mean: 'Mean',
  kineticMean: 'Mean kinetic temperature',
  coverage: 'Coverage',
  counts: (p: { count: number; faults: number; range: string[] }) =>
    `${p.count} values${p.range[0] ? ` from ${p.range.join(' to ')}` : ''}, ${p.faults} failed reads`,
  earlier: (p: { period: string; settings: string[] }) =>
    `${p.period} the settings were different: ${p.settings.join(', ')}.`,
  inUnit: (p: { unit: string }) => (p.unit ? `values were in ${p.unit}` : 'values had no unit'),
  noLimits: 'no limits',
  point: (p: { raw: string; value: string }) => `${p.raw} as ${p.value}`,
  calibrated: (p: { points: string[] }) => `calibrated to read ${p.points.join(' and ')}`,
  offset: (p: { by: string }) => `offset ${p.by}`,
  converted: (p: { unit: string }) => `The figures and the chart give them in ${p.unit}.`,
  leftOut: 'They cannot be converted, so they are left out of the figures and the chart. The CSV has them.',
  startsLate: (p: { at: string }) => `The log has nothing for this channel before ${p.at}.`,
  simulated: (p: { count: number }) => `${p.count} samples are simulated.`,
  unsynced: (p: { count: number }) =>
    `${p.count} samples were taken while the clock was not set. Their order is right, but their times may be wrong.`,
  corrected: (p: { count: number }) =>
    `${p.count} samples were taken before the clock was set, and their times were corrected.`,
  rolledUp: (p: { count: number }) =>
    `${p.count} samples are kept only as hourly roll-ups. For those, excursions are whole hours, and any mean kinetic temperature comes from hourly means, which can understate it.`,
  excursions: (p: { count: number }) => `Excursions: ${p.count || 'none'}`,
  gaps: (p: { count: number }) => `Gaps: ${p.count || 'none'}`,
  start: 'Start',
  end: 'End',
  duration: 'Duration',
  extreme: 'Extreme',
  note: 'Note',
  cause: 'Cause',
  detail: 'Detail',
  above: 'Too high.',
  below: 'Too low.',
  unseenStart: 'May have begun earlier.',
  gap: 'Ends at a gap, and may have lasted longer.',
  open: 'Not over at the last reading.',
  changed: 'Ends where the unit or the limits changed.',
  hourly: 'To the hour.',
  notOver: 'Not over',
  timesCorrected: 'Times corrected.',
  clockNotSet: 'The clock was not set.',
  'probe-failed': 'Probe failed',
  'agent-stopped': 'Agent stopped',
  'power-lost': 'Power lost',
  'storage-failed': 'Storage failed',
  'channel-removed': 'Channel removed',
  'clock-jumped': 'Clock jumped',
  silentSince: 'Nothing has been recorded since. The agent is not running, or cannot save.',
}

const count = (n: number, ...forms: [string, string, string]): string => `${n} ${russianForm(n, forms)}`

const ru: typeof en = {
  number: p => p.digits.replace('.', ','),
  date: p => p.iso.split('-').reverse().join('.'),
  simulatedTitle: 'Симуляция: ',
  simulatedData: 'ДАННЫЕ СИМУЛЯЦИИ. Это не запись настоящих измерений.',
  period: p => `С ${p.from} по ${p.to}`,
  madeAt: p => `Составлен в Hercules Edge ${p.at}`,
  noChannels: 'В журнале нет каналов.',
  footer: `На графике линия — среднее, заливка вокруг неё — разброс, пунктир — границы нормы, штриховка — пропуск.
Средние взвешены по времени. Для средней кинетической температуры принято ΔH = 83,144 кДж/моль. Сбои чтения и пропуски влияют
только на полноту записи, то есть долю периода, за которую есть значения. Каждое значение сверено с нормой, действовавшей в момент измерения.`,
  readEvery: p => `опрос раз в ${p.every}`,
  limits: p =>
    `норма ${p.min && p.max ? `от ${p.min} до ${p.max}` : `не ${p.min ? 'ниже' : 'выше'} ${p.min || p.max}`} ${p.unit}`,
  noValues: 'За этот период значений нет. Полнота записи — 0%.',
  chartOf: p => `График: ${p.name}`,
  on: 'Включено или открыто',
  ofTheTime: p => `${p.share} времени`,
  under: p => `менее ${p.share}`,
  over: p => `более ${p.share}`,
  minimum: 'Минимум',
  maximum: 'Максимум',
  mean: 'Среднее',
  kineticMean: 'Средняя кинетическая',
  coverage: 'Полнота записи',
  counts: p =>
    `${count(p.count, 'значение', 'значения', 'значений')}${p.range[0] ? ` от ${p.range.join(' до ')}` : ''}, ${count(p.faults, 'сбой', 'сбоя', 'сбоев')}`,
  earlier: p => `${p.period} настройки были другими: ${p.settings.join(', ')}.`,
  inUnit: p => (p.unit ? `значения в ${p.unit}` : 'значения без единицы'),
  noLimits: 'норма не задана',
  point: p => `${p.raw} → ${p.value}`,
  calibrated: p => `калибровка ${p.points.join(' и ')}`,
  offset: p => `поправка ${p.by}`,
  converted: p => `В итогах и на графике значения пересчитаны в ${p.unit}.`,
  leftOut: 'Пересчитать эти значения нельзя, поэтому в итогах и на графике их нет. Они есть в CSV.',
  startsLate: p => `До ${p.at} записей по этому каналу нет.`,
  simulated: p => `Показаний из симуляции: ${p.count}.`,
  unsynced: p =>
    `Показаний, снятых при невыставленных часах: ${p.count}. Их порядок верен, но время может быть неточным.`,
  corrected: p => `Показаний, снятых до установки часов: ${p.count}. Их время исправлено.`,
  rolledUp: p =>
    `Показаний, от которых остались только часовые сводки: ${p.count}. Для них отклонения указаны с точностью до часа, а средняя кинетическая температура взята по часовым средним и может быть занижена.`,
  excursions: p => `Отклонения от нормы: ${p.count || 'нет'}`,
  gaps: p => `Пропуски в записи: ${p.count || 'нет'}`,
  start: 'Начало',
  end: 'Конец',
  duration: 'Длительность',
  extreme: 'Пик',
  note: 'Примечание',
  cause: 'Причина',
  detail: 'Подробности',
  above: 'Выше нормы.',
  below: 'Ниже нормы.',
  unseenStart: 'Могло начаться раньше.',
  gap: 'Дальше пропуск: могло длиться дольше.',
  open: 'К последнему показанию не закончилось.',
  changed: 'Дальше изменилась единица или норма.',
  hourly: 'С точностью до часа.',
  notOver: 'Продолжается',
  timesCorrected: 'Время исправлено.',
  clockNotSet: 'Часы не были выставлены.',
  'probe-failed': 'Сбой датчика',
  'agent-stopped': 'Агент не работал',
  'power-lost': 'Пропало питание',
  'storage-failed': 'Сбой записи',
  'channel-removed': 'Канал удалён',
  'clock-jumped': 'Часы перескочили',
  silentSince: 'С тех пор ничего не записано. Агент не работает или не может сохранять данные.',
}

declare module '../../../base/messages.ts' {
  interface Catalogue {
    report: typeof en
  }
}

export const texts = defineTexts('report', { en, ru })
