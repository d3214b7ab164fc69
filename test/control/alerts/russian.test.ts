import t from 'tap'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { builtInProfiles } from '../../../src/base/profile/built-in.ts'
import { startRig } from '../../support/rig.ts'

const profile = step => `
devices:
  fridge: { driver: ds18b20 }
  fan: { driver: relay, gpio: 17 }
rules:
  warm: { when: fridge > 8, then: [${step}] }
`

t.test("a rule's alert is told in the language of the question, after a restart too", async t => {
  const step = '{ alert: "Too warm: {fridge}", ru: "Слишком тепло: {fridge}" }'
  const rig = await startRig(t, profile(step), { values: { fridge: 9 } })
  t.equal(await rig.say('any alerts?'), '1 alert:\n• Too warm: 9 °C')
  t.equal(await rig.say('есть тревоги?'), '1 оповещение:\n• Слишком тепло: 9 °C')
  await rig.stop()
  await rig.start()
  t.match(await rig.say('как дела?'), /• Слишком тепло: 9 °C$/)
  t.match(await rig.say('подтверждаю тревогу'), /• Слишком тепло: 9 °C$/)
})

t.test("a text with no translation is quoted, and the agent's own is in Russian", async t => {
  const rig = await startRig(t, profile('{ alert: Too warm }'), { values: { fridge: 9 } })
  rig.unplug('fridge')
  await rig.advance('5m')
  t.match(
    await rig.say('есть тревоги?'),
    /^2 оповещения:\n• Too warm\n• Нет показаний: температура\. .* нужен правилам: warm\.$/,
  )
})

t.test('ru is checked as alert is', async t => {
  const rig = await startRig(t, profile('{ alert: Too warm }'))
  const problem = async step => (await rig.reload(profile(step))).body.error.message
  t.match(await problem('{ alert: Too warm, ru: "Тепло: {frigde}" }'), /no channel "frigde"/)
  t.match(await problem('{ turnOn: fan, ru: Тепло }'), /turnOn has no "ru"\. That is for alert\./)
})

t.test('every alert of the built-in profiles has a Russian text', async t => {
  const loaded = await Promise.all(builtInProfiles().map(name => loadAgentProfile(name, {})))
  const steps = loaded.flatMap(({ profile }) => Object.values(profile.rules).flatMap(rule => rule.then ?? []))
  const alerts = steps.filter(step => step.alert)
  t.ok(alerts.length > 0)
  t.same(
    alerts.filter(step => !step.ru),
    [],
  )
})
