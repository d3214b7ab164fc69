import type { Reply } from '../base/protocol/envelope.ts'
import { parse, required } from '../cli/arguments.ts'
import { Client, REMOTE_OPTIONS } from '../cli/client.ts'
import { print, printJson, table, usageError } from '../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const {
    values,
    positionals: [decision, id],
  } = parse(args, REMOTE_OPTIONS, 2)
  if (decision === undefined) return list(await Client.connect(values), values.json)
  if (decision !== 'approve' && decision !== 'reject')
    throw usageError(`Write approve or reject, not "${decision}".`)
  const path = `/api/approvals/${encodeURIComponent(required(id, 'ID'))}`
  const outcome = await (await Client.connect(values)).call<Reply>('POST', path, { decision })
  if (values.json) printJson(outcome)
  else print(outcome.result.text)
  return outcome.status === 'ok' ? 0 : 1
}

async function list(client: Client, json: boolean): Promise<number> {
  const reply = await client.call<{ approvals: { id: string; kind: string; summary: string }[] }>(
    'GET',
    '/api/approvals',
  )
  if (json) return printJson(reply)
  return print(
    table(reply.approvals.map(({ id, kind, summary }) => [id, kind, summary])) ||
      'Nothing waits for approval.',
  )
}
