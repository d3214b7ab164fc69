import t from 'tap'
import { filesOf, greenhouse, TOP_UP, TOP_UP_TESTS, writeFolder } from '../modules/skill-packages/support.ts'
import { adopt, bed, startBed } from '../modules/spoken-rules/support.ts'
import { OWNER_KEY, startRig } from '../support/rig.ts'

const inRussian = { 'x-api-key': OWNER_KEY, 'accept-language': 'ru' }
const changed = fields => filesOf({ ...TOP_UP, ...fields })

t.test("what is wrong with a skill is in its reader's language", async t => {
  const rig = await startRig(t, greenhouse())
  const cases = [
    [{ 'skill.json.txt': '{}' }, /^Редактор добавил \.txt к имени skill\.json\.txt\./],
    [{ ...filesOf(), 'skill.json': '{ "a": 1, }' }, /^skill\.json:1: Это не JSON\. Удалите запятую/],
    [changed({ description: '' }), /^skill\.json:2: description: Здесь пусто\.$/],
    [changed({ private: 5 }), /: private: Значение 5 здесь не подходит\. Ожидается: boolean\.$/],
    [changed({ tools: ['x'.repeat(500)] }), /: tools\.0: Значение "x{300,400}$/],
    [changed({ parameters: { time: { type: 'duration', min: '5', max: '2m' } } }), /У «5» нет единицы/],
    [changed({ triggers: { ru: 'долей [грядки' } }), /: triggers\.ru\.0: У скобки нет пары/],
    [changed({ triggers: { ru: 'не поливай' } }), /Фраза «не поливай» звучит как отрицание/],
  ]
  for (const [at, [files]] of cases.entries()) writeFolder(rig, `case-${at}`, files)
  const { skills } = await rig.getIn('ru', '/api/skills')
  for (const [at, [, problem]] of cases.entries()) t.match(skills[at].problem, problem)

  writeFolder(rig, 'wet', filesOf(TOP_UP, [{ ...TOP_UP_TESTS[0], given: { soil: 80 } }]))
  const problemFor = async headers =>
    (await rig.api('POST', '/api/skills/wet/test', undefined, headers)).body.tests[0].problem
  t.equal(await problemFor(inRussian), 'Навык переключил: ничего. Ожидалось: pump вкл. на 30 с.')
  t.equal(await problemFor(), 'It switched nothing, and should switch pump on for 30s.')
})

t.test('a rule that was proposed in English, and why it is suspended, read in Russian', async t => {
  const rig = await startBed(t)
  await adopt(rig, 'air', { when: 'soil > 40', hold: 'fan' })
  await rig.reload(bed({ devices: { fan: { byModel: 'deny' } } }))
  const why = 'У выхода fan указано byModel: deny, поэтому переключать его может только правило из профиля.'
  const [rule] = (await rig.getIn('ru', '/api/proposed-rules')).rules
  t.equal(rule.problem, why)
  t.match(rule.description, 'включ')
  t.notMatch(rule.findings, /[a-z]{3} [a-z]{3}/)
  t.match((await rig.getIn('ru', '/api/alerts')).alerts, [{ message: why }])
})
