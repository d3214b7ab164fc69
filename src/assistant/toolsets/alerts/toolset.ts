import { QUALIFIERS } from '../../grammar/change.ts'
import type { ToolServices } from '../../tools/services.ts'
import { switchIn } from '../devices/meaning.ts'
import type { ToolsMadeBy, Toolset } from '../toolset.ts'
import { SENTENCES } from './sentences.ts'
import { acknowledge, tellAlertsAndEnded } from './skills.ts'
import { texts } from './texts.ts'
import { acknowledgeAlerts, listAlerts } from './tools.ts'

const tools = { listAlerts, acknowledgeAlerts }

declare module '../../tools/toolbox.ts' {
  interface Tools extends ToolsMadeBy<typeof tools> {}
}

declare module '../../grammar/intent.ts' {
  interface Intents {
    alerts: { readonly endedToo?: true }
    acknowledge: object
  }
}

/** Lists the alerts, and acknowledges them. */
export const alerts: Toolset<ToolServices> = {
  names: ['list_alerts', 'acknowledge_alerts'],
  tools,
  sentences: SENTENCES,
  questions: {
    alerts(marks, _, period) {
      // "Any alerts today?" asks about those that have ended too, and the list of raised ones would mislead.
      if (period) return undefined
      if (marks.includes('ended')) return { kind: 'alerts', endedToo: true }
      return marks.includes('past') ? undefined : { kind: 'alerts' }
    },
  },
  orders: {
    acknowledge: {
      takes: QUALIFIERS,
      meaning(_, marks, names) {
        const { outputs } = names
        const alarms = marks.includes('sounds') ? outputs.ids.filter(id => outputs.can(id, 'sounds')) : []
        // Silencing an alarm only snoozes it. Acknowledging would silence it as long as its cause lasts.
        if (alarms.length > 0) return switchIn(alarms, [...marks, 'off'], names)
        return marks.includes('timed') ? undefined : { kind: 'acknowledge' }
      },
    },
  },
  skills: {
    alerts: { tool: 'list_alerts', answer: tellAlertsAndEnded },
    acknowledge: { tool: 'acknowledge_alerts', answer: acknowledge, offer: () => texts.offerToAcknowledge },
  },
  told: {
    acknowledgeAlerts: ({ result }, { voice }) => [
      voice.say(texts.acknowledged({ n: result.alerts.length })),
    ],
  },
}
