import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'
import type { Envelope, Reply } from '../protocol/envelope.ts'
import { INTENT_PATH } from '../protocol/manifest.ts'
import { HerculesError } from '../runtime/errors.ts'
import type { Client } from './client.ts'
import { print, printError, printJson } from './terminal.ts'

/** Prints the answer, and resolves to the exit status: 1 unless it was done or waits for approval. */
export async function askOnce(client: Client, message: string, json: boolean): Promise<number> {
  const envelope: Envelope = { requestId: randomUUID(), sender: 'cli', intent: 'ask', payload: { message } }
  const reply = await client.call<Reply>('POST', INTENT_PATH, envelope)
  if (json) printJson(reply)
  else print(reply.result.text)
  if (!json && reply.status === 'needs_approval') print('Decide with: hercules-edge approvals approve ID')
  return reply.status === 'ok' || reply.status === 'needs_approval' ? 0 : 1
}

/** Asks each line of the input until it ends, or `signal` does. */
export async function converse(client: Client, json: boolean, signal?: AbortSignal): Promise<void> {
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
      if (line.trim()) await askOnce(client, line.trim(), json)
    } catch (error) {
      if (!(error instanceof HerculesError) || !interactive) throw error
      printError(error.message)
    }
    if (interactive && process.stdin.readableFlowing) lines.prompt()
  }
  lines.close()
}
