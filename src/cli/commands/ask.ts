import { parse } from '../arguments.ts'
import { Client, REMOTE_OPTIONS } from '../client.ts'
import { askOnce, converse } from '../conversation.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, REMOTE_OPTIONS, Infinity)
  const client = await Client.connect(values)
  if (positionals.length > 0) return askOnce(client, positionals.join(' '), values.json)
  await converse(client, values.json)
  return 0
}
