import { flag, parse, required } from '../cli/arguments.ts'
import { Client, REMOTE_OPTIONS } from '../cli/client.ts'
import { askAll, askOnce, converse } from '../cli/conversation.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { ...REMOTE_OPTIONS, all: flag }, Infinity)
  const message = positionals.length > 0 ? positionals.join(' ') : undefined
  if (values.all) required(message, 'TEXT')
  const client = await Client.connect(values)
  if (message === undefined) return converse(client, values.json)
  return (values.all ? askAll : askOnce)(client, message, values.json)
}
