import type { Feedback } from './measurements.ts'
import { parse, required } from '../../cli/arguments.ts'
import { remote, REMOTE_OPTIONS } from '../../cli/client.ts'
import { usageError } from '../../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, REMOTE_OPTIONS, 2)
  const [verdict, traceId] = [required(positionals[0], 'The verdict, good or bad,'), positionals[1]]
  if (verdict !== 'good' && verdict !== 'bad')
    throw usageError(`"${verdict}" is no verdict. Say good or bad.`)
  const { call, show } = remote(values)
  return show(await call<Feedback>('POST', '/api/feedback', { verdict, traceId }), describe)
}

function describe({ verdict, source, name, traceId }: Feedback): string {
  const giver =
    source === 'nobody' ? 'this agent' : `the ${source === 'model' && name ? 'skill' : source} ${name}`.trim()
  return `Marked as ${verdict}: the answer from ${giver} (trace ${traceId}).`
}
