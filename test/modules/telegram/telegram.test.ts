import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { systemClock } from '../../../src/base/system-clock.ts'
import { eventually, GREENHOUSE, startAgent, startHub } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { runCli } from '../../support/process.ts'
import { scratchFolder } from '../../support/storage.ts'
import { BOT, inGroup, person, refusal, SECRET, startBotServer, TOKEN } from './bot-server.ts'
import { OWNER, startChatRig } from './chat-rig.ts'
import { fleetOf } from '../../support/parts.ts'

const STRANGER = person(666, 'Stranger')
const SECOND = person(102, 'Second', 'ru')
const HURRY = { hurry: true }
const texts = (rig, who) => rig.bot.to(who).map(({ text }) => text)
const keys = rig => rig.alerts().map(({ key }) => key)
const warnings = rig => rig.logged.filter(({ level }) => level !== 'info').map(({ message }) => message)

async function withModel(t, more = '') {
  const model = await startModelServer(t)
  return Object.assign(await startChatRig(t, `llm: [${JSON.stringify(model.provider('ollama'))}]\n${more}`), {
    model,
  })
}

/** Has the model ask for the fan, and resolves to the message with the buttons. */
function askForFan(rig) {
  rig.model.script({ call: ['set_output', { output: 'fan', on: true }] }, { text: 'Asked.' })
  return rig.next(OWNER, () => rig.ask('make it less stuffy in here'))
}

t.test('a code pairs one chat, once and for ten minutes, and strangers hear nothing', async t => {
  const rig = await startChatRig(t)
  const { bot } = rig
  const paired = async () => (await rig.get('/api/telegram')).chats.map(({ id }) => id)
  t.match(texts(rig, OWNER)[0], /^This chat is paired with Shed/)

  const { code, link } = await rig.invite()
  t.equal(link, `https://t.me/pump_bot?start=${code}`)
  for (let guess = 0; guess < 5; guess++) bot.write(STRANGER, `/start AAAAAAAAA${guess}`)
  bot.write(STRANGER, `/start ${code}`)
  for (let count = 0; count < 200; count++) bot.write(STRANGER, 'turn on the pump')
  bot.push({ message: { text: 42 } })
  t.match(await rig.chat(SECOND, code.toLowerCase()), /^Чат подключён/)
  bot.write(person(103, 'Third'), code)

  const old = await rig.invite()
  await rig.pass('10m')
  bot.write(person(103, 'Third'), old.code)
  const guessedAt = await rig.invite()
  for (let id = 1000; id < 1100; id++) bot.write(person(id, 'Guesser'), 'AAAAAAAAAA')
  bot.write(person(103, 'Third'), guessedAt.code)
  await rig.idle()
  t.strictSame(await paired(), [101, 102])
  t.strictSame(
    bot.messages.map(({ chat_id }) => chat_id),
    [101, 102],
  )
  t.strictSame([rig.history('pump'), warnings(rig)], [['off'], []])
  const { entries } = await rig.get('/api/audit?limit=1000')
  t.equal(entries.filter(({ caller }) => caller === 'telegram:666').length, 10)

  const { key } = (await rig.api('POST', '/api/keys', { name: 'guest' })).body
  t.equal((await rig.api('POST', '/api/telegram/pairing', undefined, { 'x-api-key': key })).status, 403)
  await rig.api('DELETE', '/api/telegram/chats/102')
  await rig.restart()
  bot.write(SECOND, 'включи насос')
  await rig.idle()
  t.strictSame([await paired(), rig.history('pump')], [[101], ['off']])
})

t.test('questions and commands in both languages reach the core, but not edits or forwards', async t => {
  const rig = await startChatRig(t)
  t.match(await rig.chat(OWNER, 'what is the temperature?'), /^Temperature: 5/)
  t.match(await rig.chat(OWNER, '/status'), /Temperature: 5[^]*pump/i)
  t.match(await rig.chat(OWNER, '/alerts'), /no alerts/i)
  t.match(await rig.chat(OWNER, '/what'), /^Write a question/)
  t.match(await rig.chat(OWNER, undefined, { sticker: {} }), /only text/)
  t.match(await rig.chat(OWNER, 'pump '.repeat(500)), /over 2000 characters/)
  t.match(await rig.chat(OWNER, 'turn on the pump', { forward_origin: { type: 'user' } }), /forwarded/)
  const edit = { message_id: 1, date: rig.bot.now() / 1000, ...OWNER, text: 'turn on the pump' }
  t.match((await rig.next(OWNER, () => rig.bot.push({ edited_message: edit }))).text, /edited/)
  t.strictSame(rig.history('pump'), ['off'])

  t.match(await rig.chat(OWNER, 'включи насос'), /^Насос/)
  t.strictSame(rig.history('pump'), ['off', 'on'])
  t.match(await rig.chat(OWNER, '/status'), /Температура: 5/)
  const { entries } = await rig.get('/api/audit')
  const { traceId } = entries.find(({ request }) => request === 'включи насос')
  t.strictSame(
    entries.filter(entry => entry.traceId === traceId).map(({ caller, request }) => [caller, request]),
    [
      ['owner', 'включи насос'],
      ['owner', 'chat 101, user 101'],
    ],
  )
})

t.test('each chat has its conversation, text stays text, and a slow model holds up no command', async t => {
  const rig = await withModel(t)
  await rig.pair(SECOND)
  rig.model.script({ text: '<b>*_[' }, { text: 'Two.' }, { text: 'Three.' }, { hang: true })
  t.equal(await rig.chat(OWNER, 'tell me about marigolds'), '<b>*_[ (simulated)')
  t.notOk(rig.bot.calls.some(call => 'parse_mode' in call))
  await rig.chat(SECOND, 'tell me about roses')
  await rig.chat(OWNER, 'tell me more of that')
  t.strictSame(
    rig.model.requests.map(({ body }) => JSON.stringify(body).includes('marigolds')),
    [true, false, true],
  )

  rig.bot.write(OWNER, 'tell me about weeds')
  t.match(await rig.chat(OWNER, 'turn on the pump'), /pump is now on/)
})

t.test('a long text is split between characters, with its buttons under the last part', async t => {
  const rig = await startChatRig(t)
  const summary = `x${'🌱'.repeat(4080)}`
  await rig.runtime.parts.approvals.request({ kind: 'test', summary, subject: {}, ttlMs: 60_000 })
  const last = await rig.waitFor(() => rig.bot.messages.find(({ buttons }) => buttons.length > 0))
  t.equal(texts(rig, OWNER).slice(1).join(''), `❓ Needs your approval\n${summary}`)
  await rig.press(OWNER, last, 'Approve')
  await rig.waitFor(() => last.buttons.length === 0)
  t.match(last.text, /🌱\n\n✅ Approved$/)
})

t.test('a model can neither run nor propose a late command', async t => {
  const rig = await withModel(t)
  rig.model.script({ call: ['set_output', { output: 'fan', on: true }] }, { text: 'Sorry.' })
  const date = rig.bot.now() / 1000 - 600
  t.match(await rig.chat(OWNER, 'make it less stuffy in here', { date }), /reached me late/)
  t.strictSame(
    [rig.model.requests.length, rig.history('fan'), await rig.get('/api/approvals')],
    [2, ['off'], { approvals: [] }],
  )
})

t.test('in a group only the owner is heard, when addressing this bot, and a new id is followed', async t => {
  const rig = await withModel(t)
  const { bot } = rig
  const [group, member] = [inGroup(OWNER), inGroup(STRANGER)]
  await rig.pair(group)
  bot.write(member, '/ask turn on the pump')
  bot.write(group, 'turn on the pump')
  bot.write(group, '/ask@other_bot turn on the pump')
  bot.write(group, '/weather')
  bot.write(group, '/ask turn on the pump', { sender_chat: group.chat })
  bot.write(inGroup(OWNER, -999), '/ask turn on the pump')
  t.match(await rig.chat(group, '/ask@Pump_Bot is the pump on?'), /is off/)
  t.match(await rig.chat(group, 'is the fan on?', { reply_to_message: { from: BOT } }), /is off/)
  t.equal(bot.messages.length, 4)

  await askForFan(rig)
  const card = await rig.waitFor(() => bot.to(group)[3])
  t.equal(await rig.press(member, card, 'Approve'), 'Only the owner can do this.')
  t.strictSame([rig.history('pump'), rig.history('fan')], [['off'], ['off']])
  await rig.press(group, card, 'Reject')

  const moved = refusal(400, 'Bad Request: group chat was upgraded to a supergroup chat', {
    migrate_to_chat_id: -100_500,
  })
  bot.fault = call => (call.chat_id === -500 ? moved : undefined)
  t.match(await rig.next(inGroup(OWNER, -100_500), () => rig.warmTo(9), HURRY), { text: /Too warm/ })
  bot.write(inGroup(OWNER, -100_500), undefined, { migrate_to_chat_id: -100_600 })
  t.match(await rig.chat(inGroup(OWNER, -100_600), '/status'), /Temperature/)
})

t.test('in a group, a command that names no bot only reads', async t => {
  const rig = await startChatRig(t)
  const group = inGroup(OWNER)
  await rig.pair(group)
  t.match(await rig.chat(group, '/ask is the pump on?'), /is off/)
  t.match(await rig.chat(group, '/ask turn on the pump'), /^Nothing was changed.*\/ask@pump_bot/)
  t.match(await rig.chat(group, '/ask включи насос'), /^Ничего не изменено.*\/ask@pump_bot/)
  const sent = rig.bot.messages.length
  rig.bot.write(group, '/ask turn on the pump', { reply_to_message: { from: { ...BOT, id: 5 } } })
  await rig.idle()
  t.strictSame([rig.history('pump'), rig.bot.messages.length], [['off'], sent])

  await rig.chat(group, '/ask@pump_bot turn on the pump')
  await rig.chat(group, '/ask turn off the pump', { reply_to_message: { from: BOT } })
  t.strictSame(rig.history('pump'), ['off', 'on', 'off'])
})

t.test('what was sent before the code does not run when it is delivered again', async t => {
  const rig = await startChatRig(t)
  const { bot } = rig
  const { code } = await rig.invite()
  const batch = [bot.write(SECOND, 'turn on the pump'), bot.write(SECOND, code)]
  await rig.waitFor(() => bot.to(SECOND)[0])
  await rig.idle()
  await rig.restart({ whileDown: () => batch.forEach(update => bot.push(update)) })
  await rig.idle()
  t.strictSame([rig.history('pump'), bot.to(SECOND).length], [['off'], 1])
})

t.test('a reaction is not taken for an edit', async t => {
  const rig = await startChatRig(t)
  const { bot } = rig
  const { message } = bot.write(OWNER, 'turn on the pump')
  await rig.waitFor(() => bot.to(OWNER)[1])
  bot.push({ edited_message: message })
  await rig.idle()
  await rig.restart({ whileDown: () => bot.push({ edited_message: message }) })
  await rig.idle()
  t.equal(bot.to(OWNER).length, 2)

  const { message: question } = bot.write(OWNER, 'is the pump on?')
  bot.push({ edited_message: { ...question, text: 'turn on the fan' } })
  t.match(await rig.waitFor(() => bot.to(OWNER)[3]), { text: /^An edited message is not run/ })
})

t.test('an alert waits for a muted bot, and is dropped only for what it holds', async t => {
  const rig = await startChatRig(t)
  const refuse = (why?: string) =>
    (rig.bot.fault = call => (why && call.chat_id ? refusal(400, `Bad Request: ${why}`) : undefined))
  refuse('CHAT_WRITE_FORBIDDEN')
  await rig.warmTo(9)
  await rig.waitFor(() => keys(rig).includes('telegram:chat:101'))
  t.match(await rig.next(OWNER, () => refuse(), HURRY), { text: /Too warm/ })
  await rig.waitFor(async () => (await rig.get('/api/telegram')).chats[0].waiting === 0, HURRY)

  refuse('message is too long')
  await rig.warmTo(35)
  await rig.pass('5s')
  t.match((await rig.get('/api/telegram')).chats, [{ waiting: 0 }])
  t.notOk(keys(rig).includes('telegram:chat:101'))
})

t.test('an update that comes again never acts twice, and ids may start anew', async t => {
  const rig = await withModel(t)
  const { bot } = rig
  const command = bot.write(OWNER, 'turn on the pump')
  await rig.waitFor(() => bot.to(OWNER)[1])
  await rig.idle()
  await rig.say('turn off the pump')
  const slow = (rig.model.script({ hang: true }), bot.write(OWNER, 'tell me about weeds'))
  await rig.model.received(1)
  await rig.restart({ how: 'kill', whileDown: () => ((bot.queue = []), bot.push(command), bot.push(slow)) })
  t.match(await rig.waitFor(() => bot.to(OWNER)[2]), { text: /^I was restarted/ })
  await rig.idle()
  t.strictSame(
    [rig.history('pump'), rig.model.requests.length, bot.messages.length],
    [['off', 'on', 'off'], 1, 3],
  )

  await rig.pass('1m')
  const mend = rig.breakWith('drop')
  bot.nextUpdateId = 5
  await rig.pass('5s')
  t.match(await rig.next(OWNER, () => (bot.write(OWNER, 'turn on the pump'), mend())), { text: /is now on/ })
})

for (const [name, wall, dated] of [
  ['a right clock', undefined, true],
  ['a clock that is behind', '2020-01-01', true],
  ['a clock that is ahead', '2031-01-01', true],
  ['a wrong clock and no Date header', '2020-01-01', false],
]) {
  t.test(`with ${name}, a late command is reported and not run, and a late question is answered`, async t => {
    const rig = await startChatRig(t, '', { start: wall, synchronised: !wall })
    rig.bot.dated = dated
    await rig.stop()
    for (const text of ['turn on the pump', 'remember that the key is under the pot', 'какая температура?'])
      rig.bot.write(OWNER, text)
    await rig.advance('3m')
    await rig.start()
    await rig.waitFor(() => rig.bot.to(OWNER)[3])
    const [, command, fact, question] = texts(rig, OWNER)
    t.match(command, /^This message reached me late[^\n]*$/)
    t.equal(fact, command)
    t.match(question, /с опозданием[^]*Температура: 5/)
    t.strictSame(rig.history('pump'), ['off'])
    await rig.idle()
    await rig.chat(OWNER, 'turn on the pump')
    t.strictSame(rig.history('pump'), ['off', 'on'])
  })
}

t.test('an approval is decided once, never by a late press, and every copy shows the outcome', async t => {
  const rig = await withModel(t)
  await rig.pair(SECOND)
  const card = await askForFan(rig)
  const copy = await rig.waitFor(() => rig.bot.to(SECOND)[1])
  const pressed = { ...copy }
  t.match(card.text, /Needs your approval\n.*fan/)
  await rig.idle()

  await rig.stop()
  rig.bot.press(OWNER, card, 'Approve')
  await rig.advance('3m')
  t.match(await rig.next(OWNER, () => rig.start()), { text: /may have reached me late/ })
  t.strictSame(rig.history('fan'), ['off'])
  await rig.idle()
  t.equal(await rig.press(OWNER, card, 'Approve'), '✅ Approved')
  t.equal(await rig.press(SECOND, pressed, 'Отклонить'), 'Решение больше не требуется.')
  await rig.waitFor(() => card.buttons.length + copy.buttons.length === 0)
  t.match([card.text, copy.text], [/Approved\n.*fan is now on/, /Одобрено/])
  t.strictSame(rig.history('fan'), ['off', 'on'])

  const elsewhere = await askForFan(rig)
  const [{ id }] = (await rig.get('/api/approvals')).approvals
  await rig.api('POST', `/api/approvals/${id}`, { decision: 'reject' })
  await rig.waitFor(() => elsewhere.buttons.length === 0)
  t.match(elsewhere.text, /Rejected$/)
  const ignored = await askForFan(rig)
  await rig.pass('11m')
  await rig.waitFor(() => ignored.buttons.length === 0, HURRY)
  t.match(ignored.text, /no longer waits/)
})

t.test(
  'an alert outlasts an outage and a restart, repeats with its present value, and is acknowledged',
  async t => {
    const rig = await startChatRig(t, 'alerts: { repeat: 20m }')
    const mend = rig.breakWith('drop')
    await rig.warmTo(9)
    await rig.pass('15m')
    t.strictSame(warnings(rig).toSorted(), [
      'A message waits to be sent',
      'Telegram does not answer, and is tried again',
      'Too warm: 9 °C',
    ])
    t.ok(rig.bot.calls.filter(({ method }) => method === 'getUpdates').length < 45)
    await rig.restart()
    const raised = await rig.next(OWNER, mend, HURRY)
    t.equal(raised.text, '⚠️ Warning: Shed (simulated)\nToo warm: 9 °C\n2027-01-04 12:00')

    await rig.warmTo(12)
    const reminder = await rig.next(OWNER, () => rig.pass('7m'), HURRY)
    t.equal(reminder.text, '⚠️ Warning: Shed (simulated)\nStill: Too warm: 12 °C\nSince 2027-01-04 12:00')
    await rig.idle()
    await rig.press(OWNER, reminder, 'Acknowledge')
    await rig.waitFor(() => reminder.buttons.length === 0)
    t.ok(rig.alerts()[0].acknowledgedAt)
    t.match(await rig.next(OWNER, () => rig.warmTo(5)), { text: /^✅ Resolved/, buttons: { length: 0 } })
    t.equal(await rig.press(OWNER, raised, 'Acknowledge'), 'This alert is over.')
  },
)

t.test(
  'quiet hours hold all but critical alerts, and a chat that blocks the bot holds up no other',
  async t => {
    const rig = await startChatRig(t, 'alerts: { quietHours: 11:00-12:05 }')
    await rig.pair(SECOND)
    const blocked = refusal(403, 'Forbidden: bot was blocked by the user')
    rig.bot.fault = call => (call.chat_id === 101 ? blocked : undefined)
    t.match(await rig.next(SECOND, () => rig.warmTo(35)), { text: /^🚨 Критично.*\nFar too hot/ })
    await rig.pass('2m')
    t.equal(rig.bot.to(SECOND).length, 2)
    await rig.waitFor(() => rig.bot.to(SECOND)[3], HURRY)
    t.match(texts(rig, SECOND).slice(2), [/Too warm/, /не доходят до чата Telegram «Owner».*unpair 101/])
    t.match((await rig.get('/api/telegram')).chats, [{ waiting: 3, error: /blocked/ }, { id: 102 }])

    t.match(await rig.next(OWNER, () => (rig.bot.fault = () => undefined), HURRY), { text: /Far too hot/ })
    await rig.waitFor(() => !keys(rig).includes('telegram:chat:101'))
  },
)

t.test('it recovers from a hung connection, 429 and 409, with one notice', async t => {
  const rig = await startChatRig(t)
  const { bot } = rig
  const answered = async mend => (
    mend(),
    await rig.idle(),
    t.match(await rig.chat(OWNER, '/status'), /Temperature/)
  )
  const mendHang = rig.breakWith('hang')
  await rig.waitFor(async () => /no answer in time/.test((await rig.get('/api/telegram')).problem))
  await answered(mendHang)

  for (const method of ['getUpdates', 'sendMessage']) {
    let refused
    const slowDown = refusal(429, 'Too Many Requests: retry after 40', { retry_after: 40 })
    bot.fault = call =>
      call.method === method && call.at && !refused ? ((refused = call), slowDown) : undefined
    await rig.next(OWNER, () => bot.write(OWNER, '/status'), HURRY)
    const again = await rig.waitFor(
      () => refused && bot.calls.slice(bot.calls.indexOf(refused) + 1).find(call => call.method === method),
    )
    t.ok(again.at - refused.at >= 40_000, `${method} waits as long as it was told`)
  }

  for (const [description, notice] of [
    ['Conflict: terminated by other getUpdates request', /Another program/],
    ["Conflict: can't use getUpdates method while webhook is active", /has a webhook/],
  ]) {
    const before = rig.told.length
    bot.fault = call => (call.method === 'getUpdates' && call.timeout ? refusal(409, description) : undefined)
    await rig.pass('8m')
    t.match(rig.told.slice(before), { length: 1, 0: { message: notice } })
    await answered(() => (bot.fault = () => undefined))
    await rig.waitFor(() => keys(rig).length === 0, HURRY)
  }
})

t.test('it follows a reload: a revoked token, a new one, and none', async t => {
  const rig = await startChatRig(t)
  rig.bot.token = `${TOKEN}new`
  await rig.pass('5m')
  t.match(rig.told, { length: 1, 0: { key: 'telegram:token', message: /@BotFather/ } })
  t.match((await rig.api('POST', '/api/telegram/pairing')).body.error.message, /refuses the bot's token/)
  t.match((await rig.getIn('ru', '/api/telegram')).problem, /не принимает токен/)
  await rig.reload(rig.profileWith(rig.bot.token))
  await rig.waitFor(() => rig.bot.to(OWNER)[2])
  t.match(await rig.chat(OWNER, '/status'), /Temperature/)
  t.strictSame(keys(rig), [])

  await rig.reload(rig.profileWith(undefined))
  t.match((await rig.get('/api/telegram')).error.message, /not set up/)
  t.match((await rig.getIn('ru', '/api/telegram')).error.message, /не настроен/)
  const calls = rig.bot.calls.length
  await rig.warmTo(9)
  await rig.pass('2m')
  t.strictSame([rig.bot.calls.length, (await rig.get('/api/alerts')).outbox], [calls, []])
  t.match((await rig.reload(rig.profileWith(SECRET))).body.error.message, /not a bot token/)
  t.notMatch(JSON.stringify([rig.logged, rig.told]), SECRET)
})

t.test('the token shows nowhere, even when a server or the owner quotes it', async t => {
  const rig = await startChatRig(t)
  await rig.chat(OWNER, `my token is ${TOKEN}`)
  await rig.warmTo(9)
  await rig.waitFor(() => rig.bot.to(OWNER)[2])
  const shown = []
  const quoting = [500, 403, 400].map(status => refusal(status, `No way to /bot${TOKEN}/sendMessage`))
  for (const [index, fault] of [...quoting, { page: 'Bad gateway' }, 'drop'].entries()) {
    rig.breakWith(fault)
    await rig.warmTo(index % 2 ? 9 : 5)
    await rig.pass('150s')
    for (const path of ['telegram', 'alerts', 'audit']) shown.push(await rig.get(`/api/${path}`))
  }
  await rig.stop()
  const file = join(scratchFolder(), 'backup')
  const [checked, backedUp] = await Promise.all([
    runCli(['check', rig.profileFile, '--json']),
    runCli(['backup', file, '--data', rig.folder]),
  ])
  t.match([checked, backedUp], [{ status: 0, stdout: /"token": "\*\*\*"/ }, { status: 0 }])
  const said = JSON.stringify([shown, rig.logged, rig.told, rig.bot.messages, checked, backedUp])
  t.match(said, /No way to \/bot7000000001:\*\*\*/)
  t.notOk(said.includes(SECRET))
  const backup = readFileSync(file, 'latin1')
  t.ok(backup.includes('my token is 7000000001:***'), 'the backup is readable')
  t.notOk(backup.includes(SECRET))
})

t.test("a hub's bot is paired from the command line, shows the fleet and relays to an agent", async t => {
  const bot = await startBotServer(t, systemClock())
  const hub = await startHub(t, 'hub', 'hub', { with: { telegram: { token: TOKEN, url: bot.url } } })
  const access = { hubs: { all: { outputs: ['pump'] } } }
  const north = await startAgent(t, 'north', GREENHOUSE, { hub, with: { access } })
  const cli = (...args) =>
    runCli(['telegram', ...args, '--url', hub.url], { env: { HERCULES_API_KEY: hub.ownerKey } })
  const group = inGroup(OWNER)
  async function next(act) {
    const before = bot.messages.length
    await act()
    return eventually('a message', () => bot.messages[before])
  }
  const chat = async (text, more?) => (await next(() => bot.write(group, text, more))).text
  await eventually('the bot and the link', () => bot.held && fleetOf(hub.runtime).links.isOnline('north'))
  const [, code] = /startgroup=(\w+)/.exec((await cli('pair')).stdout)
  t.match(await chat(`/start@pump_bot ${code}`), /paired/)
  await eventually('the roster', async () => (await hub.get('/api/fleet')).agents.length)

  t.equal(await chat('/status'), 'north (simulated): online')
  t.match(await chat('/ask@pump_bot north turn on the pump', { date: bot.now() / 1000 - 600 }), /late/)
  t.match(await chat('/ask@pump_bot north turn on the fan'), /not allowed/i)
  t.strictSame([await north.isOn('pump'), await north.isOn('fan')], [false, false])
  t.match(await chat('/ask@pump_bot north turn on the pump'), /pump is now on/)
  const notice = { key: 'test', severity: 'warning', message: 'Trouble' }
  t.match(await next(() => hub.runtime.records.notices.raise(notice)), { text: /Trouble/ })
  t.match(await chat('/alerts'), /: Trouble$/)
  north.runtime.records.notices.raise({ ...notice, message: 'Frost' })
  await eventually('its alert', async () => (await hub.get('/api/fleet')).agents[0].alerts.warning)
  t.match(await chat('/alerts'), /^north \(simulated\): Frost$/m)

  t.equal((await cli('unpair', '-500')).stdout, 'Chat -500 is unpaired.\n')
  t.strictSame((await hub.get('/api/telegram')).chats, [])
})
