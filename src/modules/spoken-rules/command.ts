import { required } from '../../cli/arguments.ts'
import { remoteVerb } from '../../cli/client.ts'
import { table, usageError } from '../../cli/terminal.ts'

const PROPOSED = '/api/proposed-rules'

interface Running {
  readonly id: string
  readonly state: string
  readonly condition: string
}

interface Proposed {
  readonly id: string
  readonly state: 'waiting' | 'approved' | 'suspended'
  readonly problem: string | null
  readonly origin: string
  readonly approval: string | null
  readonly rule: object
  readonly description: string
  readonly findings: string
}

export async function main(args: string[]): Promise<number> {
  const { verb, rest, call, show } = remoteVerb(args, 2)
  const rule = (): string => `${PROPOSED}/${encodeURIComponent(required(rest[0], 'ID'))}`
  switch (verb) {
    case 'list': {
      const { rules: running } = await call<{ rules: Running[] }>('GET', '/api/rules')
      const { rules: proposed } = await call<{ rules: Proposed[] }>('GET', PROPOSED)
      return show({ running, proposed }, () => list(running, proposed))
    }
    case 'show':
      return show(await call<Proposed>('GET', rule()), describe)
    case 'remove':
      return show(await call('DELETE', rule()), () => 'Removed.')
    default:
      throw usageError(`There is no "rules ${verb}". Write show or remove.`)
  }
}

function list(running: readonly Running[], proposed: readonly Proposed[]): string {
  const isApproved = (id: string): boolean => proposed.some(it => it.id === id && it.state === 'approved')
  const stateOf = ({ id, state }: Proposed): string =>
    (state === 'approved' && running.find(it => it.id === id)?.state) || state
  const rows = [
    ...running.filter(({ id }) => !isApproved(id)).map(it => [it.id, 'profile', it.state, it.condition]),
    ...proposed.map(it => [it.id, it.origin, stateOf(it), it.description]),
  ]
  return table(rows) || 'There are no rules.'
}

function describe({ id, state, problem, approval, rule, description, findings }: Proposed): string {
  const standing = {
    waiting: `It waits for: hercules-edge approvals approve ${approval}`,
    approved: 'It is in force.',
    suspended: `It is suspended. ${problem}`,
  }
  return [
    `${id}: ${description}.`,
    standing[state],
    `When it was proposed: ${findings}`,
    `In a profile: ${id}: ${JSON.stringify(rule)}`,
  ].join('\n')
}
