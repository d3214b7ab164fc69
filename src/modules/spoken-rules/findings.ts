/** Puts a backtest into words. */
import { RuleDescriber, thosePresent } from '../../assistant/rule-description/describer.ts'
import { formatLocal } from '../../base/local-format.ts'
import type { Message } from '../../base/messages.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { Names } from '../../control/expressions/names.ts'
import { type RuleConfig, startedBy, stepsOf, switchedBy } from '../../control/rules/rule-config.ts'
import { type Backtest, LIMITS } from './backtest.ts'
import { texts } from './texts.ts'

/** A warm-up that takes a smaller share of the period than this is not mentioned. */
const NOTABLE_SHARE = 0.01

export function findingsOf(rule: RuleConfig, backtest: Backtest, profile: BaseProfile): Message {
  const { from, to, complete, coverage, warmUpMs, usage, limits } = backtest
  if (from === to) return texts.noHistory
  const [words, names] = [new RuleDescriber(profile), new Names(profile)]
  const [started, switched] = [startedBy(rule, names).length, switchedBy(rule, names).length]
  const time = words.time(to - from)
  return thosePresent(' ', [
    texts.wouldHave({
      period: complete
        ? texts.inTheLast({ time })
        : texts.inTheFirst({ time, from: formatLocal(from, profile.agent.timezone) }),
      deeds: [
        started > 0 && texts.ran({ n: backtest.runCount, total: words.time(backtest.totalMs) }),
        switched > started && texts.stopped({ n: backtest.stops }),
        stepsOf(rule, names).some(step => step.alert) && texts.alerted({ n: backtest.alerts }),
      ].flatMap(deed => deed || []),
      limits: LIMITS.flatMap(limit => (limits[limit] ? texts.limited({ limit, n: limits[limit] }) : [])),
    }),
    ...usage.map(({ output, withMs, withoutMs }) =>
      texts.usage({
        output: words.output(output),
        on: !names.output(output).safe,
        withRule: words.time(withMs),
        without: words.time(withoutMs),
      }),
    ),
    coverage !== null && texts.coverage({ percent: Math.floor(coverage * 100) }),
    warmUpMs > (to - from) * NOTABLE_SHARE && texts.warmUp({ time: words.time(warmUpMs) }),
    switched > 0 && texts.caveat,
  ])
}
