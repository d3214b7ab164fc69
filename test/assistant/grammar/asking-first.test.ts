import { randomUUID } from 'node:crypto'
import t from 'tap'
import { readOnly } from '../../../src/base/protocol/rights.ts'
import { startGreenhouse } from '../support.ts'
import { MAY_SWITCH } from '../../modules/mesh/doubles.ts'
import { acquainted, GATEWAY, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { runCli } from '../../support/process.ts'
import { OWNER, startChatRig } from '../../modules/telegram/chat-rig.ts'

const UNSURE = 'can we turn on the pump for 20 seconds?'
const NO_QUESTION = /^No question of mine is waiting/

t.test('a sentence that may be an order is asked about, and a yes does it once', async t => {
  const rig = await startGreenhouse(t)
  t.match(await rig.ask(UNSURE), {
    status: 'ambiguous',
    result: { text: /^Turn on the pump for 20 s\? Say yes\./, data: { code: 'NEEDS_YES' } },
  })
  t.strictSame(rig.history('pump'), ['off'])
  await rig.advance('119s')
  t.equal(await rig.say('Yes, please'), 'The pump is now on for 20 s.')
  t.equal(rig.actions[0].reason, `${UNSURE} — Yes, please`)
  await rig.advance('21s')
  t.match(await rig.say('yes'), NO_QUESTION)
  t.strictSame(rig.history('pump'), ['off', 'on', 'off'])

  t.equal(await rig.say('включишь вентилятор?'), 'Включить вентилятор? Скажите «да».')
  t.match(await rig.say('да'), /^Вентилятор включён/)
})

t.test('a no, any other sentence, two minutes, a reload or a restart drops the question', async t => {
  const rig = await startGreenhouse(t)
  const between = [
    async () => t.equal(await rig.say('no'), 'All right. Nothing was changed.'),
    ...['status', 'yes?', 'yes, but later', 'ok thanks', 'да нет', 'yes no'].map(text => () => rig.say(text)),
    () => rig.advance('2m'),
    () => rig.reload('extends: greenhouse\nagent: { timezone: Europe/Rome }'),
    () => rig.restart(),
  ]
  for (const step of between) {
    t.match(await rig.say(UNSURE), /Say yes/)
    await step()
    t.match(await rig.say('yes'), NO_QUESTION)
  }
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('only the asker can say yes, in the same conversation, with the rights they have then', async t => {
  const rig = await startGreenhouse(t, 'access: { keys: { gardener: { outputs: [all] } } }')
  const withKey = async name => {
    const { key } = (await rig.api('POST', '/api/keys', { name })).body
    return async message => {
      const envelope = { requestId: randomUUID(), sender: name, intent: 'ask', payload: { message } }
      return (await rig.api('POST', '/api/mesh/intent', envelope, { 'x-api-key': key })).body
    }
  }
  const [gardener, guest] = [await withKey('gardener'), await withKey('guest')]
  t.equal((await guest(UNSURE)).status, 'refused')

  await rig.say(UNSURE)
  const others = [
    await gardener('yes'),
    await rig.ask('', { payload: { message: 'yes', context: { conversation: 'another' } } }),
    await rig.ask('yes', { origin: { caller: 'owner', byModel: true } }),
  ]
  for (const { result } of others) t.match(result.text, NO_QUESTION)

  const origin = { caller: 'owner', byModel: false }
  await rig.ask(UNSURE, { origin })
  t.match(await rig.ask('yes', { origin: { ...origin, rights: readOnly() } }), { status: 'refused' })
  t.strictSame(rig.history('pump'), ['off'])
})

t.test('a yes follows the question to the peer that asked it, and a dropped one does not', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE, { with: MAY_SWITCH })
  const relay = await startAgent(t, 'relay', GATEWAY, { peers: [north], with: MAY_SWITCH })
  const door = await startAgent(t, 'door', GATEWAY, { peers: [relay], with: { mesh: { ask: ['relay'] } } })
  await acquainted(relay, north, door)

  t.match(await door.ask(UNSURE), { status: 'ambiguous', agent: 'north' })
  await door.ask('no')
  t.match(await door.ask('yes'), { status: 'unhandled', agent: 'door' })
  t.same(north.actions, [])

  await door.ask('включишь насос?')
  t.match(await door.ask('да'), { status: 'ok', agent: 'north', result: { text: /^Насос включён/ } })
  t.ok(await north.isOn('pump'))
})

t.test('on the command line', async t => {
  const north = await startAgent(t, 'north', GREENHOUSE)
  const ask = text => runCli(['ask', text, '--url', north.url], { env: { HERCULES_API_KEY: north.ownerKey } })
  t.match((await ask(UNSURE)).stdout, /Say yes/)
  t.notOk(await north.isOn('pump'))
  t.match((await ask('yes')).stdout, /^The pump is now on/)
})

t.test('in Telegram', async t => {
  const rig = await startChatRig(t)
  t.match(await rig.chat(OWNER, UNSURE), /Say yes/)
  t.notOk(rig.isOn('pump'))
  t.match(await rig.chat(OWNER, 'yes'), /^The pump is now on/)
})
