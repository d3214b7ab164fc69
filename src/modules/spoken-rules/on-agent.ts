import { ProposedRules } from './proposed-rules.ts'
import { proposedRuleRoutes } from './routes.ts'
import { ruleTools } from './tools.ts'
import type { AgentHost, Running } from '../../host/module.ts'

export function open(host: AgentHost): Running {
  const { store, notices, clock } = host.records
  const stopping = new AbortController()
  const proposals = new ProposedRules({
    ...host,
    store,
    notices,
    async backtest(candidate, approved) {
      const [{ backtest }] = await Promise.all([import('./backtest/backtest.ts'), store.flush()])
      const { history } = host.control
      return backtest({ candidate, approved, loaded: host.loaded(), history, clock, signal: stopping.signal })
    },
  })
  host.approvals.handle('rule', (subject, decision) => proposals.decide(subject, decision))
  return {
    routes: proposedRuleRoutes(proposals),
    modelTools: context => ruleTools(proposals, host.profile(), context),
    rules(profile) {
      // Alerts are raised only for the profile in force, since one that is being tried may be refused.
      if (profile === host.profile()) proposals.tellOfSuspended()
      return proposals.rulesFor(profile)
    },
    // A reload reads the rules and then waits for the pins. The owner may have removed a rule meanwhile.
    configure: () => host.applyRules(),
    stop: () => stopping.abort(),
  }
}
