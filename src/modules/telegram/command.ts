import { type Invitation, TELEGRAM_PATH, type TelegramView } from './views.ts'
import { parse, required } from '../../cli/arguments.ts'
import { remote, REMOTE_OPTIONS } from '../../cli/client.ts'
import { table, usageError } from '../../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  // A group's id is negative, and would be read as an option.
  const group = args.find(arg => /^-\d+$/.test(arg))
  const others = args.filter(arg => arg !== group)
  const { values, positionals } = parse(others, REMOTE_OPTIONS, group ? 1 : 2)
  const [verb = 'list', chat = group] = positionals
  const { call, show } = remote(values)
  if (chat !== undefined && verb !== 'unpair') throw usageError(`"${chat}" is one argument too many.`)
  switch (verb) {
    case 'list':
      return show(await call<TelegramView>('GET', TELEGRAM_PATH), describe)
    case 'pair':
      return show(await call<Invitation>('POST', `${TELEGRAM_PATH}/pairing`), invite)
    case 'unpair': {
      const path = `${TELEGRAM_PATH}/chats/${encodeURIComponent(required(chat, 'CHAT'))}`
      return show(await call('DELETE', path), () => `Chat ${chat} is unpaired.`)
    }
    default:
      throw usageError(`There is no "telegram ${verb}".`)
  }
}

function describe({ bot, problem, chats }: TelegramView): string {
  const rows = chats.map(({ id, name, group, waiting, error }) => [
    String(id),
    name,
    group ? 'group' : 'private',
    waiting > 0 ? `${waiting} waiting. ${error ?? ''}` : '',
  ])
  const listed = table(rows) || 'No chat is paired. Pair one with: hercules-edge telegram pair'
  return `${problem ?? `@${bot} is connected.`}\n${listed}`
}

function invite({ bot, code, link, groupLink, expiresInSeconds }: Invitation): string {
  return [
    `Open ${link} and press Start, or send ${code} to @${bot}.`,
    `For a group, open ${groupLink}`,
    `The code works once, within ${expiresInSeconds / 60} minutes. Whoever sends it gets the owner's rights.`,
  ].join('\n')
}
