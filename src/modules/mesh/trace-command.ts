import { type Trace, TRACE_PATH } from '../../base/protocol/trace.ts'
import { HerculesError } from '../../base/errors.ts'
import { parse, required } from '../../cli/arguments.ts'
import { remote, REMOTE_OPTIONS } from '../../cli/client.ts'
import { table } from '../../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, REMOTE_OPTIONS, 1)
  const id = required(positionals[0], 'ID')
  const { call, show } = remote(values)
  const trace = await call<Trace>('GET', `${TRACE_PATH}/${encodeURIComponent(id)}`)
  if (trace.steps.length > 0) return show(trace, describe)
  throw new HerculesError(
    'NOT_FOUND',
    `This agent's log has no trace ${id}. Ask the agent that the request came to first; \`ask --json\` shows a traceId.`,
  )
}

function describe({ steps, missing }: Trace): string {
  const oneLine = (words = ''): string => words.replace(/\s+/g, ' ').slice(0, 60)
  const rows = steps.map(({ at, agent, caller, callee, status, request, reply }) => [
    at,
    callee ? `${agent} sent to ${callee}` : `${agent} got from ${caller}`,
    status,
    oneLine(request),
    oneLine(reply),
  ])
  return [table(rows), ...missing.map(id => `${id} could not be asked for its part.`)].join('\n')
}
