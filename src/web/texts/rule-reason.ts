import type { ChannelAbout } from '../../modules/dashboard/views.ts'
import { type Texts, wordFor } from './index.ts'
import { nameOf, stateWord } from './wording.ts'

/** The bracket that ends a reason: `soil < 30 (soil = 27.5 %)`. */
const EVIDENCE = /\(((?:[^()]|\([^()]*\))*)\)$/
/** `soil = 27.5 %`, or `avg(soil, 10m) = 27.5 %`. */
const TERM = /(?:^|, )(?:(\w+)\()?([^\s(),]+)(?:, ([^()]+)\))? = (on|off|-?[\d.]+) ?([^,]*)/g

/**
 * The log has a rule's reason as code, with the values of that moment. The rule may have changed since, so its
 * present wording cannot stand in. This gives the readings that it acted on, in the reader's language.
 */
export function ruleReason(t: Texts, channels: readonly ChannelAbout[], reason: string): string[] {
  const terms = [...(EVIDENCE.exec(reason)?.[1] ?? '').matchAll(TERM)]
  const readings = terms.flatMap(([, summary, id, span = '', value = '', unit = '']) => {
    const channel = channels.find(it => it.id === id)
    if (!channel) return []
    const over = span.replace(/[a-z]+/g, it => wordFor(t.reasons.spanUnits, it))
    const name = nameOf(t, channel) + (summary ? `, ${wordFor(t.reasons.summaries, summary)} ${over}` : '')
    if (value === 'on' || value === 'off')
      return `${name}: ${stateWord(t, channel, value === 'on').toLowerCase()}`
    return `${name}: ${withUnit(t, t.format.number(Number(value), value.split('.')[1]?.length), unit)}`
  })
  return [
    ...(/^(at|cron|during|days|not \((during|days)) /.test(reason) ? [t.reasons.schedule] : []),
    ...readings,
  ]
}

function withUnit(t: Texts, amount: string, unit: string): string {
  return unit === '%' || unit === '' ? amount + unit : `${amount}\u00a0${wordFor(t.units, unit)}`
}
