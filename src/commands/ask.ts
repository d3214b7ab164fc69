import { flag, parse, required } from '../cli/arguments.ts'
import { Client, REMOTE_OPTIONS } from '../cli/client.ts'
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'
import type { FanOutResult } from '../base/protocol/fan-out.ts'
import type { Envelope, Reply } from '../base/protocol/envelope.ts'
import { LONGEST_ANSWER_MS } from '../base/protocol/limits.ts'
import { INTENT_PATH } from '../base/protocol/manifest.ts'
import { HerculesError } from '../base/errors.ts'
import { print, printEither, printError, printJson } from '../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { ...REMOTE_OPTIONS, all: flag }, Infinity)
  const message = positionals.length > 0 ? positionals.join(' ') : undefined
  if (values.all) required(message, 'TEXT')
  const client = await Client.connect(values)
  if (message === undefined) return converse(client, values.json)
  return (values.all ? askAll : askOnce)(client, message, values.json)
}

/** Prints the answer, and resolves to the exit status: 1 unless it was done or waits for approval. */
async function askOnce(client: Client, message: string, json: boolean): Promise<number> {
  const envelope: Envelope = { requestId: randomUUID(), sender: 'cli', intent: 'ask', payload: { message } }
  const reply = await client.call<Reply>('POST', INTENT_PATH, envelope, LONGEST_ANSWER_MS)
  if (json) printJson(reply)
  else print(`${reply.via ? `[${reply.agent}] ` : ''}${reply.result.text}`)
  if (!json && reply.status === 'needs_approval')
    print(`Decide${reply.via ? ` on ${reply.agent}` : ''} with: hercules-edge approvals approve ID`)
  return reply.status === 'ok' || reply.status === 'needs_approval' ? 0 : 1
}

/** Puts one question to every agent that could answer it. */
async function askAll(client: Client, message: string, json: boolean): Promise<number> {
  const result = await client.call<FanOutResult>('POST', '/api/mesh/fan-out', { message }, LONGEST_ANSWER_MS)
  printEither(json, result, ({ answers, winner, pickedBy }) => {
    const lines = answers.map(({ agent, text, status }) => `[${agent}] ${text ?? `No answer (${status}).`}`)
    return [
      ...lines,
      winner ? `Picked by ${pickedBy}: ${winner.agent}` : 'No other agent could answer.',
    ].join('\n')
  })
  return result.winner ? 0 : 1
}

/** Asks each line of the input until it ends, or `signal` does. Piped lines give the worst of their exit statuses. */
export async function converse(client: Client, json: boolean, signal?: AbortSignal): Promise<number> {
  let status = 0
  const interactive = process.stdin.isTTY
  const lines = createInterface({
    input: process.stdin,
    output: interactive ? process.stdout : undefined,
    prompt: '> ',
    signal,
  })
  if (interactive) lines.prompt()
  for await (const line of lines) {
    if (/^\s*(exit|quit|выход)\s*$/i.test(line)) break
    try {
      if (line.trim()) status = Math.max(status, await askOnce(client, line.trim(), json))
    } catch (error) {
      if (!(error instanceof HerculesError) || !interactive) throw error
      printError(error.message)
    }
    if (interactive && process.stdin.readableFlowing) lines.prompt()
  }
  lines.close()
  return interactive ? 0 : status
}
