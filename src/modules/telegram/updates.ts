/** The parts of Telegram's updates that are used. */
import * as v from 'valibot'

const user = v.object({
  id: v.number(),
  is_bot: v.optional(v.boolean()),
  language_code: v.optional(v.string()),
})

const message = v.object({
  message_id: v.number(),
  /** In seconds, by Telegram's clock. */
  date: v.number(),
  chat: v.object({
    id: v.number(),
    type: v.string(),
    title: v.optional(v.string()),
    first_name: v.optional(v.string()),
  }),
  from: v.optional(user),
  /** Set when a channel or an anonymous administrator speaks. */
  sender_chat: v.optional(v.unknown()),
  text: v.optional(v.string()),
  forward_origin: v.optional(v.unknown()),
  via_bot: v.optional(v.unknown()),
  reply_to_message: v.optional(v.object({ from: v.optional(user) })),
  migrate_to_chat_id: v.optional(v.number()),
  migrate_from_chat_id: v.optional(v.number()),
})

const press = v.object({
  id: v.string(),
  from: user,
  message: v.optional(message),
  data: v.optional(v.string(), ''),
})

/** What cannot be read is left out, so that one odd update does not hold up the rest. */
const lenient = <Schema extends v.GenericSchema>(
  schema: Schema,
): v.GenericSchema<unknown, v.InferOutput<Schema> | undefined> => v.fallback(v.optional(schema), undefined)

export const updatesSchema = v.array(
  v.object({
    update_id: v.number(),
    message: lenient(message),
    edited_message: lenient(message),
    callback_query: lenient(press),
  }),
)

export const UPDATE_KINDS = ['message', 'edited_message', 'callback_query']

export const botSchema = v.object({ id: v.number(), username: v.string() })

export type Bot = v.InferOutput<typeof botSchema>
export type Message = v.InferOutput<typeof message>
export type Press = v.InferOutput<typeof press>
export type Update = v.InferOutput<typeof updatesSchema>[number]

export interface Said {
  /** The command without its slash, in lower case. */
  readonly command: string | undefined
  readonly text: string
  /**
   * False for a group's command that names no bot. Telegram gives that to whichever bot spoke last, and to every bot
   * that is an administrator, so it may have been meant for another device.
   */
  readonly addressed: boolean
}

/** What a message says to this bot. Undefined if it is meant for someone else. */
export function saidTo(bot: Bot, { text = '', chat, reply_to_message }: Message): Said | undefined {
  const [start = '', command, name] = /^\s*(?:\/(\w+))?(?:@(\w+)[,:]?)?/.exec(text) ?? []
  const addressed =
    name === undefined
      ? chat.type === 'private' || reply_to_message?.from?.id === bot.id
      : name.toLowerCase() === bot.username.toLowerCase()
  const forAnyBot = command !== undefined && name === undefined && !reply_to_message?.from?.is_bot
  if (!addressed && !forAnyBot) return undefined
  return { command: command?.toLowerCase(), text: text.slice(start.length).trim(), addressed }
}
