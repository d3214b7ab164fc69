import { BotRecords } from './records.ts'

export interface Chat {
  /** The chat's first id. It names the chat's queue and conversation, which outlast a change of id. */
  readonly key: string
  readonly id: number
  readonly name: string
  readonly group: boolean
  /** The person who sent the code. */
  readonly user: number
  readonly language: string
}

/** The paired chats. */
export class Chats extends BotRecords<Chat> {
  list(): Chat[] {
    return this.entries().map(([, chat]) => chat)
  }

  withId(id: number): Chat | undefined {
    return this.list().find(chat => chat.id === id)
  }

  /** Whoever has paired a chat speaks as the owner, in any paired chat. */
  isOwner(user: number): boolean {
    return this.list().some(chat => chat.user === user)
  }

  save(chat: Chat): Promise<boolean> {
    return this.set(chat.key, chat)
  }

  /** A group gets a new id when it becomes a supergroup. */
  migrate(from: number, to: number): void {
    const chat = this.withId(from)
    if (chat && !this.withId(to)) void this.save({ ...chat, id: to })
  }
}

export function destinationOf({ key }: Chat): string {
  return `telegram:${key}`
}
