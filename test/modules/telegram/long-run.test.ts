import { getEventListeners } from 'node:events'
import t from 'tap'
import { BotApi } from '../../../src/modules/telegram/bot-api.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { startBotServer, TOKEN } from './bot-server.ts'

async function startApi(t) {
  const clock = new SimulatedClock()
  const bot = await startBotServer(t, clock)
  return { clock, bot, api: new BotApi({ token: TOKEN, url: bot.url }, clock) }
}

// On Node 20, a signal keeps a reference for every signal that AbortSignal.any has ever made from it.
t.test('calls and pauses leave nothing on a signal that outlives them', async t => {
  const { clock, api } = await startApi(t)
  const derived = t.capture(AbortSignal, 'any', AbortSignal.any.bind(AbortSignal))
  const { signal } = new AbortController()
  await api.call('getUpdates', {}, signal)
  await Promise.all([api.pause(1000), clock.advance(1000)])
  t.same([derived().length, getEventListeners(signal, 'abort')], [0, []])
})

t.test('closing ends every call and pause, however many there are', async t => {
  const { bot, api } = await startApi(t)
  const warned = t.capture(process, 'emitWarning')
  bot.fault = () => 'hang'
  const waiting = Array.from({ length: 20 }, () => [api.call('getMe', {}), api.pause(1000)]).flat()
  api.close()
  const ended = await Promise.allSettled([...waiting, api.call('getMe', {}), api.pause(1000)])
  t.equal(ended.filter(({ status }) => status === 'rejected').length, 21)
  t.same(warned(), [])
})
