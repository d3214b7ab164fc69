import type { Page } from '../../base/slice.ts'
import { required } from '../../cli/arguments.ts'
import { type Client, remoteVerb } from '../../cli/client.ts'
import { table, usageError } from '../../cli/terminal.ts'

interface Listed {
  readonly facts: readonly { id: number; text: string; shared: boolean; source: string | null }[]
}

export async function main(args: string[]): Promise<number> {
  const { verb, rest, call, show } = remoteVerb(args, Infinity)
  const fact = (): string => `/api/facts/${encodeURIComponent(required(rest[0], 'ID'))}`
  switch (verb) {
    case 'list':
      return show(await allFacts(call), describe)
    case 'add': {
      const text = required(rest.join(' ') || undefined, 'TEXT')
      const reply = await call<{ id: number }>('POST', '/api/facts', { text })
      return show(
        reply,
        ({ id }) => `Remembered as ${id}, privately. To share it: hercules-edge facts share ${id}`,
      )
    }
    case 'share':
      return show(await call('PUT', fact(), { shared: true }), () => 'Shared with every trusted agent.')
    case 'unshare':
      return show(
        await call('PUT', fact(), { shared: false }),
        () => 'Private again. Other agents drop it when they are next reached.',
      )
    case 'forget':
      return show(await call('DELETE', fact()), () => 'Forgotten.')
    default:
      throw usageError(`There is no "facts ${verb}".`)
  }
}

async function allFacts(call: Client['call']): Promise<Listed> {
  const facts: Listed['facts'][number][] = []
  for (let query: string | null = '?limit=1000'; query !== null;) {
    const page: Listed & Page = await call('GET', `/api/facts${query}`)
    facts.push(...page.facts)
    query = page.next ? new URL(page.next).search : null
  }
  return { facts }
}

function describe({ facts }: Listed): string {
  const rows = facts.map(({ id, text, shared, source }) => [
    String(id),
    source ? `from ${source}` : shared ? 'shared' : 'private',
    text,
  ])
  return table(rows) || 'Nothing is remembered.'
}
