import t from 'tap'
import { startRig } from '../support/rig.ts'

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
  t.equal(await rig.say('забудь про елки'), 'Забыл: ёлка растёт за сараем')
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
  ])
    t.strictSame(
      await recalled(rig, `what do you remember about ${query}`),
      ['the gate code is 12-34'],
      query,
    )
})

t.test('forgetting deletes one fact or none', async t => {
  const rig = await startRig(t, 'empty')
  await rig.say('remember that the shed key is red')
  await rig.say('remember that the gate key is blue')
  t.equal((await rig.ask('forget about the key')).status, 'ambiguous')
  t.equal(await rig.say('forget about the car key'), 'I remember nothing like that.')
  t.equal(await rig.say('forget about the gate key'), 'Forgotten: the gate key is blue')
  t.match(await rig.ask(`remember that ${'long '.repeat(250)}`), {
    status: 'error',
    result: { text: /over 1000 characters/ },
  })
  t.strictSame(await recalled(rig, 'what do you remember?'), ['the shed key is red'])
})
