import t from 'tap'
import { edit, filesOf } from '../skill-packages/support.ts'
import { startModelServer } from '../../support/model-server.ts'
import { reflect, repeat, startShed } from './support.ts'

const [SOUND, UNSOUND] = ['survey the beds', 'do the morning round']

const survey = (triggers, more = {}) =>
  filesOf(
    {
      description: 'Says how the beds are.',
      triggers: { en: triggers },
      devices: { soil: { type: 'channel', kind: 'moisture' } },
      tools: ['read_channel'],
      steps: [{ read: '{soil}' }],
      ...more,
    },
    triggers.map(say => ({ say, given: { soil: 20 } })),
  )

const inbox = async rig => (await rig.get('/api/approvals')).approvals
const summaries = async rig => (await inbox(rig)).map(({ summary }) => summary)
const decide = async (rig, decision) =>
  rig.api('POST', `/api/approvals/${(await inbox(rig))[0].id}`, { decision })

/** Version 1 works. Version 2 is marked bad four times in ten. */
async function afterBadEdit(t) {
  const rig = await startShed(t)
  await edit(rig, 'survey', survey([SOUND]))
  await repeat(rig, 10, SOUND)
  await edit(rig, 'survey', survey([SOUND], { answer: { en: 'Lovely beds.' } }))
  await repeat(rig, 6, SOUND)
  await repeat(rig, 3, SOUND, 'bad')
  t.strictSame(
    (await reflect(rig)).findings.filter(({ kind }) => kind === 'skill'),
    [],
    'nine runs are too few',
  )
  await repeat(rig, 1, SOUND, 'bad')
  await reflect(rig)
  return rig
}

t.test('a version that does worse is rolled back once the owner agrees', async t => {
  const rig = await afterBadEdit(t)
  await rig.restart()
  const { findings } = await reflect(rig)
  const waiting = await inbox(rig)
  t.has(waiting, [{ id: findings[0].approval, kind: 'skill' }])
  t.strictSame(await summaries(rig), [
    'Version 2 of the skill survey succeeded in 6 of its last 10 runs. Roll it back to version 1.',
  ])
  t.match(await rig.say(SOUND), /Lovely/)

  t.equal((await decide(rig, 'approve')).body.result.text, 'Version 1 of the skill survey is in force.')
  t.notMatch(await rig.say(SOUND), /Lovely/)
  await reflect(rig)
  t.strictSame(await inbox(rig), [])
})

t.test('a rejected proposal does not come again for that version', async t => {
  const rig = await afterBadEdit(t)
  await decide(rig, 'reject')
  await rig.restart({ down: '10d' })
  await repeat(rig, 5, SOUND, 'bad')
  t.has((await reflect(rig)).findings[0], {
    about: 'survey',
    fix: 'Mend it by hand: hercules-edge skills show survey',
  })
  t.strictSame(await inbox(rig), [])
})

t.test('a proposal is bound to its version', async t => {
  const rig = await afterBadEdit(t)
  await edit(rig, 'survey', survey([SOUND], { answer: { en: 'Mended.' } }))
  t.match(await decide(rig, 'approve'), { status: 409, body: { error: { message: /has changed since/ } } })
  t.equal((await rig.get('/api/skills/survey')).version, 3)
})

t.test('a proposal is taken back when the skill recovers', async t => {
  const rig = await afterBadEdit(t)
  await repeat(rig, 7, SOUND)
  await reflect(rig)
  t.strictSame(await inbox(rig), [])
})

t.test('with no earlier version, the trigger that fails is dropped with its tests', async t => {
  const rig = await startShed(t)
  const own = { 'local.json': JSON.stringify({ tests: [{ say: UNSOUND }, { say: `please ${SOUND}` }] }) }
  await edit(rig, 'survey', { ...survey([UNSOUND, SOUND], { private: true }), ...own })
  await repeat(rig, 17, SOUND)
  await repeat(rig, 5, UNSOUND, 'bad')
  await reflect(rig)
  t.strictSame(await summaries(rig), [
    `Version 1 of the skill survey succeeded in 5 of its last 10 runs, after 12 of the 12 before. Make a new version without "${UNSOUND}".`,
  ])

  await decide(rig, 'approve')
  const { version, triggers, imported, files } = await rig.get('/api/skills/survey')
  t.strictSame({ version, triggers, imported }, { version: 2, triggers: [SOUND], imported: false })
  t.strictSame(JSON.parse(files['local.json']), { tests: [{ say: `please ${SOUND}` }] })
  t.strictSame([(await rig.ask(SOUND)).status, (await rig.ask(UNSOUND)).status], ['ok', 'unhandled'])
})

t.test('removal is proposed when the earlier version failed too and no trigger is left', async t => {
  const rig = await startShed(t)
  await edit(rig, 'survey', survey([SOUND]))
  await repeat(rig, 4, SOUND, 'bad')
  await edit(rig, 'survey', survey([SOUND], { answer: { en: 'Lovely beds.' } }))
  await repeat(rig, 10, SOUND, 'bad')
  await reflect(rig)
  t.strictSame(await summaries(rig), [
    'Version 2 of the skill survey succeeded in 0 of its last 10 runs. Remove it, with all its versions.',
  ])
  await decide(rig, 'approve')
  t.strictSame((await rig.get('/api/skills')).skills, [])
})

t.test(
  "the guard's refusals and a dead sensor are not held against a skill, even if the owner is cross",
  async t => {
    const rig = await startShed(t)
    await edit(rig, 'top-up', filesOf())
    rig.set('soil', 20)
    await rig.advance('1m')
    await rig.ask('top up the beds')
    await rig.advance('1m')
    await repeat(rig, 10, 'top up the beds', 'bad')
    rig.unplug('soil')
    await rig.advance('1h')
    await repeat(rig, 10, 'top up the beds', 'bad')

    const { skills, answers } = await reflect(rig)
    t.strictSame(answers.failures, { refused: 10, sensor: 10 })
    t.strictSame(skills, [{ name: 'top-up', runs: 21, failed: 0, excused: 20, good: 0, bad: 20 }])
    t.strictSame(await inbox(rig), [])
  },
)

t.test(
  'a prompt that sends the model in circles fails with no feedback, but a model that is down is excused',
  async t => {
    const server = await startModelServer(t)
    const rig = await startShed(t, `llm: [${JSON.stringify(server.provider())}]`)
    const skill = { description: 'Muses.', triggers: { en: SOUND }, tools: ['read_channel'] }
    await edit(rig, 'survey', filesOf(skill, [{ say: SOUND }], { 'prompt.md': 'Describe the beds.' }))
    server.always({ call: ['read_channel', { channel: 'soil' }], tokens: 1 })
    await repeat(rig, 10, SOUND)
    server.always({ status: 418 })
    await repeat(rig, 2, SOUND)
    t.has((await reflect(rig)).skills, [{ name: 'survey', runs: 12, failed: 10, excused: 2 }])
    t.match(await summaries(rig), [/succeeded in 0 of its last 10 runs/])
  },
)

t.test("another part's skill proposal is left alone", async t => {
  const rig = await startShed(t)
  await edit(rig, 'survey', survey([SOUND]))
  const subject = { type: 'other', name: 'survey', remedy: { action: 'remove' } }
  await rig.runtime.parts.approvals.request({ kind: 'skill', summary: 'Other', subject, ttlMs: 60_000 })
  t.equal((await decide(rig, 'approve')).body.result.text, 'Approved: Other')
})
