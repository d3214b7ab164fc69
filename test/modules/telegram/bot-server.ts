/** A Bot API server on loopback, written from Telegram's documentation. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import type { Clock } from '../../../src/base/clock.ts'

export const SECRET = 'AAH-made-up_secret-of-the-test-bot0'
export const TOKEN = `7000000001:${SECRET}`
export const BOT = { id: 7_000_000_001, is_bot: true, first_name: 'Pump', username: 'pump_bot' }

export const person = (id: number, first_name: string, language_code = 'en') => ({
  from: { id, is_bot: false, first_name, language_code },
  chat: { id, type: 'private', first_name },
})

export const inGroup = ({ from }, id = -500) => ({ from, chat: { id, type: 'group', title: 'Garden' } })

export const refusal = (error_code: number, description: string, parameters?: object) => ({
  ok: false,
  error_code,
  description,
  parameters,
})

export async function startBotServer(t, clock: Clock) {
  const bot = new BotServer(clock)
  const server = createServer((request, response) => void bot.serve(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  bot.url = `http://127.0.0.1:${server.address().port}`
  return bot
}

class BotServer {
  token = TOKEN
  /** A self-hosted server may send no Date header. */
  dated = true
  nextUpdateId = 900_000
  /** Updates that are not confirmed. */
  queue = []
  calls = []
  /** What the bot has sent, as it reads now. */
  messages = []
  toasts = []
  /** Given each call, it may return a refusal, `drop`, `hang`, or `{ page }` for a proxy's error page. */
  fault: (call) => unknown = () => undefined
  /** The long poll that is waiting. */
  held
  hung = 0
  #clock
  #epoch
  #serial = 0

  constructor(clock: Clock) {
    this.#clock = clock
    this.#epoch = Date.parse('2027-01-04T09:00:00Z') - clock.monotonic()
  }

  /** The true time, whatever the device's wall clock says. */
  now() {
    return this.#epoch + this.#clock.monotonic()
  }

  push(update) {
    this.queue.push({ ...update, update_id: this.nextUpdateId++ })
    this.held?.()
    return update
  }

  write(who, text?: string, more = {}) {
    const date = Math.floor(this.now() / 1000)
    return this.push({ message: { message_id: ++this.#serial, date, ...who, text, ...more } })
  }

  press({ from }, { chat_id, message_id, text, buttons }, label: string) {
    const message = { message_id, date: 1, chat: { id: chat_id, type: 'private' }, text }
    const data = buttons.find(button => button.text === label).callback_data
    return this.push({ callback_query: { id: `press-${++this.#serial}`, from, message, data } })
  }

  to({ chat }) {
    return this.messages.filter(message => message.chat_id === chat.id)
  }

  async serve(request, response) {
    const [, token, method] = /^\/bot([^/]+)\/(\w+)$/.exec(request.url)
    const body = await json(request).catch(() => undefined)
    if (!body) return
    const call = { method, at: this.#clock.monotonic(), ...body }
    this.calls.push(call)
    const answer = () => this[method](body, response)
    const reply = await (this.fault(call) ?? (token === this.token ? answer() : refusal(401, 'Unauthorized')))
    if (reply === 'hang') return void (this.hung++, response.once('close', () => this.hung--))
    if (reply === 'drop') return void response.destroy()
    if (reply.page) return void response.writeHead(502).end(`${reply.page} ${request.url}`)
    response.sendDate = false
    response.writeHead(
      reply.error_code ?? 200,
      this.dated ? { date: new Date(this.now()).toUTCString() } : {},
    )
    response.end(JSON.stringify(reply.error_code ? reply : { ok: true, result: reply }))
  }

  getMe() {
    return BOT
  }

  async getUpdates({ offset = 0, limit = 100, timeout = 0 }, response) {
    this.queue = this.queue.filter(update => update.update_id >= offset)
    if (this.queue.length === 0 && timeout > 0) {
      await new Promise(resolve => {
        const release = () => {
          cancel()
          if (this.held === release) this.held = undefined
          resolve()
        }
        const cancel = this.#clock.after(timeout * 1000, release)
        response.once('close', release)
        this.held = release
      })
    }
    return this.fault({ method: 'getUpdates' }) ?? this.queue.slice(0, limit)
  }

  sendMessage({ reply_markup, ...message }) {
    const buttons = reply_markup?.inline_keyboard.flat() ?? []
    if (buttons.some(button => Buffer.byteLength(button.callback_data) > 64))
      return refusal(400, 'Bad Request: BUTTON_DATA_INVALID')
    const message_id = ++this.#serial
    return (
      textRefusal(message.text) ?? (this.messages.push({ ...message, buttons, message_id }), { message_id })
    )
  }

  editMessageText({ chat_id, message_id, text, reply_markup }) {
    const message = this.messages.find(each => each.chat_id === chat_id && each.message_id === message_id)
    if (!message) return refusal(400, 'Bad Request: message to edit not found')
    return (
      textRefusal(text) ??
      Object.assign(message, { text, buttons: reply_markup?.inline_keyboard.flat() ?? [] })
    )
  }

  answerCallbackQuery({ text }) {
    this.toasts.push(text)
    return true
  }
}

function textRefusal(text: string) {
  if (!text.trim()) return refusal(400, 'Bad Request: message text is empty')
  if (!text.isWellFormed()) return refusal(400, 'Bad Request: text must be encoded in UTF-8')
  return text.length > 4096 ? refusal(400, 'Bad Request: message is too long') : undefined
}
