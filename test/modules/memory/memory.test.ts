import t from 'tap'
import { startRig } from '../../support/rig.ts'
import { decide, startWithModel, waiting } from '../../assistant/support.ts'

const recalled = async (rig, question) => (await rig.ask(question)).result.data.facts

t.test('an acknowledged fact survives a power cut, and so does forgetting it', async t => {
  const rig = await startRig(t, 'empty')
  t.equal(
    await rig.say('remember that the Key is under the pot'),
    'I will remember: the Key is under the pot',
  )
  await rig.say('remember that the Key is under the pot')
  await rig.say('запомни, что ёлка растёт за сараем')
  await rig.restart({ how: 'power-cut' })
  t.strictSame(await recalled(rig, 'what do you remember?'), [
    'ёлка растёт за сараем',
    'the Key is under the pot',
  ])
  t.equal(await rig.say('забудь про елки'), 'Забыть запись «ёлка растёт за сараем»? Скажите «да».')
  t.equal(await rig.say('да'), 'Забыл: ёлка растёт за сараем')
  await rig.restart({ how: 'kill' })
  t.equal(await rig.say('что ты помнишь про ёлку?'), 'Ничего такого не помню.')
  t.strictSame(await recalled(rig, 'what do you remember about keys?'), ['the Key is under the pot'])
})

t.test('any form of a word finds its fact, and no other', async t => {
  const rig = await startRig(t, 'empty')
  const facts = {
    'котёл чинил Пётр': ['котле', 'котел', 'Петре', 'КОТЛАХ'],
    'клапан течёт': ['клапане', 'клапанах'],
    'в подвале сыро': ['подвал', 'подвалом'],
    'огурцы посажены в мае': ['огурец', 'огурцах'],
    'замок заедает': ['замке'],
    'кот ест рыбу': ['коте', 'рыба'],
    'tomatoes were planted on 3 May': ['tomato', 'planting'],
  }
  for (const fact of Object.keys(facts)) await rig.say(`запомни: ${fact}`)
  for (const [fact, words] of Object.entries(facts))
    for (const word of words) t.strictSame(await recalled(rig, `что ты помнишь о ${word}`), [fact], word)
})

t.test('search syntax in a query is only words', async t => {
  const rig = await startRig(t, 'empty')
  await rig.say('remember that the gate code is 12-34')
  for (const query of [
    'gate OR "x',
    'NEAR(gate*',
    'stems:gate -code',
    "gate'; DROP TABLE facts; --",
    '^gate AND NOT',
  ]) {
    const { facts, partlyMatching } = (await rig.ask(`what do you remember about ${query}`)).result.data
    t.strictSame([facts, partlyMatching], [[], ['the gate code is 12-34']], query)
  }
})

t.test('forgetting deletes one fact or none', async t => {
  const rig = await startRig(t, 'empty')
  await rig.say('remember that the shed key is red')
  await rig.say('remember that the gate key is blue')
  t.equal((await rig.ask('forget about the key')).status, 'ambiguous')
  t.equal(await rig.say('forget about the car key'), 'I remember nothing like that.')
  t.equal(await rig.say('forget that the gate key is blue'), 'Forgotten: the gate key is blue')
  t.match(await rig.ask(`remember that ${'long '.repeat(250)}`), {
    status: 'error',
    result: { text: /over 1000 characters/ },
  })
  t.strictSame(await recalled(rig, 'what do you remember?'), ['the shed key is red'])
})

const kept = async (rig, query = '') =>
  (await rig.get(`/api/facts?query=${encodeURIComponent(query)}`)).facts.map(({ text }) => text)

t.test('a fact that is not quoted in full is forgotten only after a yes', async t => {
  const rig = await startRig(t, 'empty')
  await rig.say('remember that the fan belt is 40 cm')
  t.equal(await rig.say('forget the fan'), 'Forget “the fan belt is 40 cm”? Say yes.')
  await rig.say('no')
  t.strictSame(await kept(rig), ['the fan belt is 40 cm'])
  await rig.say('forget the fan')
  await rig.api('POST', '/api/facts', { text: 'the fan belt is 40 cm long on the old one' })
  t.equal(await rig.say('yes'), 'Forgotten: the fan belt is 40 cm')
  t.strictSame(await kept(rig), ['the fan belt is 40 cm long on the old one'])
})

t.test('a fact with only some of the words is not offered as the answer', async t => {
  const rig = await startRig(t, 'empty')
  await rig.say('remember that the gate code is 1234')
  await rig.say('запомни, что код от калитки 1234')
  t.equal(
    await rig.say('what do you remember about the garage code?'),
    'I remember nothing with all of those words. These match only in part:\n• the gate code is 1234',
  )
  t.equal(
    await rig.say('что ты помнишь про код от гаража?'),
    'Записей со всеми этими словами нет. Эти совпадают лишь отчасти:\n• код от калитки 1234',
  )
  t.strictSame(await kept(rig, 'garage code'), [])
})

t.test('a search finds a word by its beginning, and with or without a hyphen', async t => {
  const rig = await startRig(t, 'empty')
  const facts = {
    'tomatoes are in bed 2': ['tomat', 'tom', 'tomat bed'],
    'the Wi-Fi password is on the router': ['wifi', 'wi-fi', 'wi fi', 'WiFi pass'],
    'send the email on Friday': ['e-mail'],
    'помидоры у забора': ['помид', 'заб'],
  }
  for (const text of Object.keys(facts)) await rig.api('POST', '/api/facts', { text })
  for (const [fact, queries] of Object.entries(facts))
    for (const query of queries) t.strictSame(await kept(rig, query), [fact], query)
  t.equal(await rig.say('what do you remember about wifi?'), '• the Wi-Fi password is on the router')
  t.equal(await rig.say('forget about Tom'), 'I remember nothing like that.')
})

t.test("the approval of a model's forget binds one fact, and tells what came of it", async t => {
  const { model, rig } = await startWithModel(t)
  const add = async text => (await rig.api('POST', '/api/facts', { text })).body.id
  const ask = async input => {
    model.script({ call: ['forget', input] }, { text: 'I have forgotten it.' })
    return rig.say('is that old stuff still needed?')
  }
  const approve = async () => (await decide(rig, (await waiting(rig))[0].id)).body.result.text
  const [shed, gate] = [await add('the shed key is red'), await add('the gate key is blue')]

  t.match(await ask({ query: 'key' }), /^Several facts fit, so I forgot none\.[^]*gate key/)
  t.match(await ask({ query: 'shed', id: gate }), /^I remember nothing like that\./)
  t.strictSame(await waiting(rig), [])

  t.match(await ask({ query: 'gate' }), /^Not done yet\..* Forget: the gate key is blue \(approval/)
  await add('the gate squeaks')
  t.match(await approve(), /^Forgotten: the gate key is blue/)
  t.strictSame(await kept(rig), ['the gate squeaks', 'the shed key is red'])

  await ask({ query: 'key', id: shed })
  const [outdated] = await waiting(rig)
  await rig.api('DELETE', `/api/facts/${shed}`)
  await add('the shed key is red')
  t.strictSame(await waiting(rig), [])
  t.equal((await decide(rig, outdated.id)).body.error.code, 'EXPIRED')
  t.strictSame(await kept(rig), ['the shed key is red', 'the gate squeaks'])
})

t.test('a forgotten fact leaves the conversation too', async t => {
  const { model, rig } = await startWithModel(t)
  for (const said of [
    'remember that the safe opens with marmalade',
    'what do you remember?',
    'status',
    'forget the safe',
    'yes',
  ])
    await rig.say(said)
  model.script({ text: 'Hello.' })
  await rig.say('any news for me, old friend?')
  t.match(JSON.stringify(model.requests), 'Soil moisture')
  t.notMatch(JSON.stringify(model.requests), 'marmalade')
})

t.test('no table keeps the words of a forgotten fact, and a retry still does not run again', async t => {
  const { model, rig } = await startWithModel(t)
  const { store } = rig.runtime.records
  const tablesWith = async word => {
    await store.flush()
    const names = store.all("SELECT name FROM sqlite_schema WHERE type = 'table'").map(({ name }) => name)
    return names.filter(name =>
      store.all(`SELECT * FROM ${name}`).flatMap(Object.values).join().includes(word),
    )
  }
  const fact = 'the safe opens with "zq4711"'
  const remember = requestId => rig.ask(`remember that ${fact}`, { requestId })

  await remember('first')
  t.ok((await tablesWith('zq4711')).includes('replays'))
  await rig.say('forget the safe')
  t.match(await rig.say('yes'), fact)
  t.strictSame(await tablesWith('zq4711'), [], 'by a sentence')
  t.match(await remember('first'), { status: 'ok', result: { text: /^I will remember: …/ } })
  t.strictSame(await kept(rig), [])

  await remember('second')
  for (const decision of ['reject', 'approve']) {
    model.script({ call: ['forget', { query: 'safe' }] }, { text: 'Done.' })
    await rig.say('is that old stuff still needed?')
    const [{ id }] = await waiting(rig)
    await decide(rig, id, decision)
    t.match((await rig.get(`/api/approvals/${id}`)).state, decision)
  }
  t.strictSame(await tablesWith('zq4711'), [], 'by an approval')
})
