import { buffer } from 'node:stream/consumers'
import { decodeText } from '../base/text-file.ts'
import { flag, parse, required } from '../cli/arguments.ts'
import { remote, REMOTE_OPTIONS } from '../cli/client.ts'
import { table, usageError } from '../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { ...REMOTE_OPTIONS, stdin: flag }, 2)
  const [verb = 'list', name] = positionals
  const { call, show } = remote(values)
  switch (verb) {
    case 'list': {
      const reply = await call<{ keys: { name: string; createdAt: string }[] }>('GET', '/api/keys')
      return show(
        reply,
        ({ keys }) => table(keys.map(key => [key.name, key.createdAt])) || 'There are no API keys.',
      )
    }
    case 'add': {
      const reply = await call<{ name: string; key: string }>('POST', '/api/keys', {
        name: required(name, 'NAME'),
      })
      const rights = `By itself it can only read. Grant it more under access.keys.${reply.name} in the profile.`
      return show(reply, ({ key }) => `${key}\nThis key is shown only once. ${rights}`)
    }
    case 'revoke':
      return show(
        await call('DELETE', `/api/keys/${encodeURIComponent(required(name, 'NAME'))}`),
        () => `${name} is revoked.`,
      )
    case 'rotate': {
      // The key is refused as an argument, since it would show in the process list and the shell's history.
      if (name !== undefined) throw usageError('Give the key on standard input, with --stdin.')
      const given = values.stdin ? decodeText(await buffer(process.stdin), 'The key').trim() : undefined
      const next =
        'Give it to every agent and hub that is to stay trusted: hercules-edge keys rotate --stdin --url URL'
      const reply = await call<{ key: string }>('PUT', '/api/mesh/key', { key: given })
      return show(reply, ({ key }) =>
        given ? 'The mesh key is replaced.' : `${key}\nThis is the new mesh key. ${next}`,
      )
    }
    default:
      throw usageError(`There is no "keys ${verb}".`)
  }
}
