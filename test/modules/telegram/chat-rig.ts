import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises'
import { BotApi } from '../../../src/modules/telegram/bot-api.ts'
import { parseDuration } from '../../../src/base/duration.ts'
import { Rig } from '../../support/rig.ts'
import { person, startBotServer, TOKEN } from './bot-server.ts'
import { botOf } from '../../support/parts.ts'

export const OWNER = person(101, 'Owner')

/** Counted so that simulated time can stand still while a real request is on its way. */
let callsUnderWay = 0
const { call } = Object.getOwnPropertyDescriptors(BotApi.prototype)
BotApi.prototype.call = function (...args) {
  callsUnderWay++
  return call.value.apply(this, args).finally(() => callsUnderWay--)
}

const PROFILE = `
agent: { id: shed, name: Shed, timezone: Europe/Moscow }
devices:
  temp: { driver: ds18b20, every: 1h, names: [temperature, температура] }
  pump: { driver: relay, gpio: 17, names: [pump, насос] }
  fan: { driver: relay, gpio: 22, names: [fan], byModel: confirm }
rules:
  warm: { when: temp > 8, then: [{ alert: "Too warm: {temp}" }] }
  hot: { when: temp > 30, then: [{ alert: Far too hot, severity: critical }] }
`

/** The real agent with a bot, and the owner's chat paired. `more` is added to its profile. */
export async function startChatRig(t, more = '', options = {}) {
  const rig = new ChatRig('', { values: { temp: 5 }, ...options })
  t.teardown(() => rig.stop())
  rig.bot = await startBotServer(t, rig.clock)
  rig.write(rig.profileWith(TOKEN, more))
  await rig.start()
  await rig.pair(OWNER)
  // Until now alerts had nowhere to go, which the agent logs as it starts.
  rig.logged = rig.logged.filter(({ message }) => !message.startsWith('Alerts go nowhere'))
  return rig
}

class ChatRig extends Rig {
  profileWith(token: string | undefined, more = '') {
    return `${PROFILE}${token ? `telegram: { token: "${token}", url: "${this.bot.url}" }` : ''}\n${more}`
  }

  async start() {
    await super.start()
    await this.runtime.modules.start()
    await this.get('/api/telegram')
  }

  /** A dead process has no connections. */
  kill() {
    botOf(this.runtime)?.stop()
    return super.kill()
  }

  /** Time passes only while the agent is not in a long poll, unless `hurry` is set. */
  async waitFor(check, { hurry = false } = {}) {
    for (const deadline = performance.now() + 30_000; performance.now() < deadline; await turn()) {
      await this.#settled()
      const found = await check()
      if (found) return found
      await (hurry || !this.bot.held ? this.advance(250) : sleep(1))
    }
    throw new Error(`Still waiting for ${check}: ${JSON.stringify(this.bot.messages.slice(-3))}`)
  }

  /** Resolves once the only calls left are those that the server is holding. */
  async #settled() {
    await turn()
    while (callsUnderWay !== this.bot.hung + (this.bot.held ? 1 : 0)) await sleep(1)
  }

  async pass(duration: string) {
    for (let left = parseDuration(duration); left > 0; left -= 1000) {
      await this.#settled()
      await this.advance(1000)
    }
  }

  /** Resolves once every update has been taken and confirmed. */
  idle() {
    return this.waitFor(() => this.bot.held && this.bot.queue.length === 0)
  }

  /** The next message to a chat, after `act`. */
  async next(who, act, options?) {
    const before = this.bot.to(who).length
    await act()
    return this.waitFor(() => this.bot.to(who)[before], options)
  }

  async chat(who, text: string, more = {}) {
    const { text: answer } = await this.next(who, () => this.bot.write(who, text, more))
    await this.idle()
    return answer
  }

  async invite() {
    await this.idle()
    return (await this.api('POST', '/api/telegram/pairing')).body
  }

  async pair(who) {
    return this.chat(who, `/start@pump_bot ${(await this.invite()).code}`)
  }

  async press(who, message, label: string) {
    const before = this.bot.toasts.length
    this.bot.press(who, message, label)
    await this.waitFor(() => this.bot.toasts.length > before)
    await this.idle()
    return this.bot.toasts[before]
  }

  /** Makes every call fail, the long poll included. Returns the way to end that. */
  breakWith(fault) {
    this.bot.fault = () => fault
    this.bot.held?.()
    return () => void (this.bot.fault = () => undefined)
  }

  async warmTo(degrees: number) {
    this.set('temp', degrees)
    await this.advance(0)
  }
}
