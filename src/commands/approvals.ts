import type { Reply } from '../base/protocol/envelope.ts'
import { parse, required } from '../cli/arguments.ts'
import { remote, REMOTE_OPTIONS } from '../cli/client.ts'
import { table, usageError } from '../cli/terminal.ts'

interface Waiting {
  readonly approvals: readonly { id: string; kind: string; summary: string }[]
}

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, REMOTE_OPTIONS, 2)
  const [decision, id] = positionals
  const { call, show } = remote(values)
  if (decision === undefined) return show(await call<Waiting>('GET', '/api/approvals'), describe)
  if (decision !== 'approve' && decision !== 'reject')
    throw usageError(`Write approve or reject, not "${decision}".`)
  const path = `/api/approvals/${encodeURIComponent(required(id, 'ID'))}`
  const outcome = await call<Reply>('POST', path, { decision })
  show(outcome, ({ result }) => result.text)
  return outcome.status === 'ok' ? 0 : 1
}

function describe({ approvals }: Waiting): string {
  return table(approvals.map(({ id, kind, summary }) => [id, kind, summary])) || 'Nothing waits for approval.'
}
