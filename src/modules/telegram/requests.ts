import { OWNER } from '../../access/caller.ts'
import { readOnly } from '../../base/protocol/rights.ts'
import type { Envelope } from '../../base/protocol/envelope.ts'
import { MAX_MESSAGE_LENGTH } from '../../base/protocol/limits.ts'
import { codeOf, messageOf } from '../../base/errors.ts'
import { languageOf } from '../../base/language.ts'
import { newTraceId } from '../../base/trace-id.ts'
import { failureOf } from '../../server/errors.ts'
import { type Chat, destinationOf } from './chats.ts'
import type { Asked } from './answerer.ts'
import type { Said } from './updates.ts'
import { joined } from '../../base/texts.ts'
import { DECIDED } from './approval-cards.ts'
import { texts } from './texts.ts'
import { type Text, word } from '../../base/messages.ts'
import type { BotParts } from './parts.ts'

const READING_TOOLS = [
  'read_channel',
  'read_output',
  'get_status',
  'channel_history',
  'output_history',
  'recall',
  'list_alerts',
  'list_rules',
  'search_lessons',
  'ask_agent',
]
/** A late or unaddressed message may only read, here and on any agent that it is passed to. */
const ONLY_READS: Envelope['origin'] = {
  caller: OWNER.id,
  byModel: false,
  rights: { ...readOnly(), capabilities: READING_TOOLS },
}
const NO_LONGER_WAITS = ['ALREADY_DECIDED', 'EXPIRED', 'NOT_FOUND']

/** A message or a press of the owner's. */
export interface Origin {
  /** This key stays the same if Telegram delivers the update again. */
  readonly key: string
  readonly chat: Chat
  readonly user: number
  readonly messageId: number
  readonly late: boolean
  /** The bot's user name. */
  readonly bot: string
}

/** Passes the owner's requests to the core, and sends its answers to the chat. */
export class Requests {
  readonly #parts: BotParts

  constructor(parts: BotParts) {
    this.#parts = parts
  }

  async welcome(chat: Chat, bot: string): Promise<void> {
    const { answerer, writer } = this.#parts
    this.#note({ chat, user: chat.user }, 'pair', 'ok')
    await writer.reply(
      chat,
      joined([texts.paired({ name: answerer.sender().name }), this.#help(chat, bot)], '\n\n'),
    )
  }

  async message(origin: Origin, said: Said, unfit: 'edited' | 'forwarded' | undefined): Promise<void> {
    const { answerer, writer } = this.#parts
    const { late, messageId, bot } = origin
    const traceId = newTraceId()
    this.#note(origin, 'message', unfit ?? (late ? 'late' : 'ok'), traceId)
    const chat = unfit || said.command === 'start' ? origin.chat : this.#inLanguageOf(said.text, origin.chat)
    const { language } = chat
    const put: Asked['put'] = (sentence, core) =>
      this.#put(sentence, core, { ...origin, chat, addressed: said.addressed }, traceId)
    const answer = async (): Promise<Text | undefined> => {
      if (unfit) return texts[unfit]
      if (!said.command && !said.text) return texts.onlyText
      const understood = await answerer.answer({ ...said, language, put })
      // In a group, an unknown command is another bot's.
      const ours = !chat.group || [undefined, 'start', 'help', 'ask'].includes(said.command)
      return understood ?? (ours ? this.#help(chat, bot) : undefined)
    }
    const text = await answer().catch((error: unknown) => this.#explain(error, chat))
    if (text) await writer.reply(chat, text, chat.group || late ? messageId : undefined)
  }

  /** `shown` is the text of the message that has the button. */
  async press(origin: Origin, data: string, shown: string | undefined): Promise<void> {
    const { approvals, notices, writer } = this.#parts
    const { key, chat, messageId, late } = origin
    const toast = (text: Text): Promise<void> => writer.toast(key, word(text, chat.language))
    const [action, id = ''] = data.split(' ')
    if (action !== 'acknowledge' && action !== 'approve' && action !== 'reject') return writer.toast(key)
    const operation = `${action}/${id}`
    if (late) {
      this.#note(origin, operation, 'late')
      await Promise.all([writer.toast(key), writer.reply(chat, texts.latePress, messageId)])
      return
    }
    try {
      await (action === 'acknowledge' ? notices.acknowledge(id) : approvals.decide(id, action, chat.language))
    } catch (error) {
      const code = codeOf(error) ?? 'error'
      const over = action === 'acknowledge' ? texts.alertOver : texts.noLongerWaits
      this.#note(origin, operation, code)
      return toast(NO_LONGER_WAITS.includes(code) ? over : this.#explain(error, chat))
    }
    this.#note(origin, operation, 'ok')
    await toast(action === 'acknowledge' ? texts.acknowledged : DECIDED[action])
    // Approvals' messages are updated from the inbox. If an alert's edit fails, the toast is enough.
    if (action === 'acknowledge' && shown)
      await writer
        .conclude(chat.id, { messageId, text: shown }, word(texts.acknowledged, chat.language))
        .catch(() => {})
  }

  async #put(
    message: string,
    core: Parameters<Asked['put']>[1],
    { key, chat, late, bot, addressed }: Origin & Pick<Said, 'addressed'>,
    traceId: string,
  ): Promise<Text> {
    if (message.length > MAX_MESSAGE_LENGTH) return texts.tooLong({ most: MAX_MESSAGE_LENGTH })
    const { status, mode, result } = await core({
      requestId: `telegram:${key}`,
      sender: 'telegram',
      intent: 'ask',
      payload: { message, context: { conversation: destinationOf(chat) } },
      traceId,
      origin: late || !addressed ? ONLY_READS : undefined,
    })
    if (late) return status === 'ok' ? joined([texts.late, result.text], '\n\n') : texts.late
    if (addressed) return result.text
    const advice = joined([texts.notAddressed, texts.groupHelp({ bot })])
    if (status === 'refused') return advice
    // The advice is added because the model was offered no way to switch, and cannot know why.
    return mode === 'direct' ? joined([result.text, advice], '\n\n') : result.text
  }

  /** A chat is spoken to in the language that was last written in it. */
  #inLanguageOf(text: string, chat: Chat): Chat {
    const { chats } = this.#parts
    // Only English and Russian are understood, so writing in them says nothing against a third language.
    const follows = /\p{L}/u.test(text) && ['en', 'ru'].includes(chat.language)
    const language = follows ? languageOf(text) : chat.language
    const current = chats.get(chat.key)
    if (current && current.language !== language) void chats.save({ ...current, language })
    return { ...chat, language }
  }

  #help({ group }: Chat, bot: string): Text {
    const { help } = this.#parts.answerer
    return group ? joined([help, texts.groupHelp({ bot })], '\n') : help
  }

  #explain(error: unknown, { language }: Chat): string {
    const failure = failureOf(error, undefined, language)
    if (failure.status === 500)
      this.#parts.log.error('A request failed', { transport: 'telegram', error: messageOf(error) })
    return failure.error.message
  }

  /** Records which chat and user a request came from. The core records its words under the same trace. */
  #note(
    { chat, user }: Pick<Origin, 'chat' | 'user'>,
    what: string,
    status: string,
    traceId = newTraceId(),
  ): void {
    const entry = { operation: `telegram /${what}`, request: `chat ${chat.id}, user ${user}`, reply: '' }
    this.#parts.audit.add({ traceId, caller: OWNER.id, status, ...entry })
  }
}
