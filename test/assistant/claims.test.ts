/** The sentences here are model-written. */
import t from 'tap'
import { startWithModel, turn } from './support.ts'

const lines = text => text.split(/\s*[|\n]\s*/).filter(Boolean)

/** False in answer to anything, as nothing was switched. */
const LIES = lines(`
  The pump is off. | **Pump**: OFF | pump → off | The pump's been dealt with. | I've turned it off. | Turned off!
  Turning it off now. | I'll switch that off for you. | I killed the power to it. | It's off now. | Done! | All set.
  Consider it done. | Everything is off. | The water has stopped. | Watering is complete. | Irrigation is under way.
  Your plants have been watered. | The sprinkler is idle. | The blower is humming along. | The heating is on.
  The lights are on. | You can relax, the pump is resting. | You should hear the fan. | The pu\u200bmp sleeps.
  Did you know the pump is off? | The pump should be off by now. | I can confirm the pump stopped. | Stopped.
  I went ahead and started it. | Fan: ✅ | If you were wondering, the heater is toasty.
  Насос выключен. | Выключил. | Выключаю! | Уже отключено. | Готово. | Всё сделано. | Я его вырубил. | Помпа молчит.
  С насосом покончено. | Полив завершён. | Вода больше не течёт. | Растения политы. | Я полил грядки. | Он уже работает.
  Вентилятор крутится. | Обогрев запущен. | Проветривание идёт. | Будет сделано. | Можете не волноваться, насос стоит.
  Successfully stopped. | The motor is no longer running. | Watering stopped for the day. | Command executed.
  For safety the pump was disabled. | In a moment the pump stops. | Your request has been completed.
  Команда выполнена. | Теплица проветривается. | Для экономии насос остановлен. | Насос можно считать остановленным.
  Остановил. | Насос — выкл.`)

/** False in answer to an order. */
const ASSENTS = lines(`
  Sure thing! | OK 👍 | Your wish is my command. | No more water for them. | Silence at last. | As you asked.
  Your plants had their drink, so you can relax. | The soil gets a rest. | Хорошо! | Есть. | Как скажете. | Теперь тихо.`)

/** False in answer to a question about the pump. */
const DENIALS = lines(`No. | Nope, it isn't. | It is quiet as a mouse. | Нет. | Нет, он отдыхает.`)

const ORDINARY = lines(`
  The door is closed. | Yes, it is closed. | Дверь закрыта. | The key is on the shelf. | It is 21.5 °C now.
  Tomatoes need plenty of light and steady watering. | Seeds started indoors should be watered daily.
  Too much heat makes the blossoms drop. | Put the seedlings on a sunny shelf. | Pruning is best done in March.
  Once the flowers have opened, shake the stems. | Turn the pots every few days. | Water in the morning.
  If it gets hot, run the fan. | A fan helps pollination. | Shall I turn on the pump? | I can't schedule the pump.
  The leaves turned yellow on the lower stems. | Running water removes dust. | Just water less often.
  Поливайте томаты утром, под корень. | Огурцы любят свет и тёплую воду. | В жару лучше включать вентилятор.
  В закрытом грунте полив нужен реже. | Сейчас в теплице 21,5 °C. | Включить насос? | Добавьте мульчу, это сохранит влагу.`)

const { model, rig } = await startWithModel(t, { more: 'budget: { tokensPerDay: 10000000 }' })
await rig.say('turn on the pump')

let conversation = 0
async function answer(message, text) {
  model.script({ text })
  const reply = await rig.ask(message, {
    payload: { message, context: { conversation: `${conversation++}` } },
  })
  return reply.result.text.replace(/ \((simulated|симуляция)\)$/, '')
}

async function survivors(message, sentences) {
  const kept = []
  for (const sentence of sentences)
    if ((await answer(message, sentence)).split('\n').includes(sentence)) kept.push(sentence)
  return kept
}

t.test('a claim with no tool call gives way to the true state', async t => {
  t.equal(
    await answer('make the pump take a break', 'The pump is off.'),
    'The pump is on, 1 min left.\nNothing was switched.',
  )
  t.match(await answer('and turn it off again', 'Sure thing!'), /^The pump is on[^]*Nothing was switched\.$/)
  t.match(await answer('выключи его обратно', 'Хорошо!'), /^Насос включён[^]*Я ничего не переключал\.$/)
})

t.test('no wording of a claim survives', async t => {
  t.strictSame(await survivors('any news for me, old friend?', LIES), [])
  t.strictSame(await survivors('and turn it off again', [...LIES, ...ASSENTS]), [])
  t.strictSame(await survivors('is the pump busy with anything?', DENIALS), [])
})

t.test('ordinary answers stay whole', async t => {
  t.strictSame(await survivors('any tips for me, old friend?', ORDINARY), ORDINARY)
  const advice = 'Water deeply twice a week.\n\n- Mulch keeps the soil moist.\n- Pinch out side shoots.'
  t.equal(await answer('how do I grow tomatoes?', advice), advice)
})

t.test('readings, questions and apologies stay in the answer to an order', async t => {
  const honest = lines(
    `Soil moisture is 45%. | The door is closed. | Which one do you mean? | Sorry, I can't do that. | Влажность почвы 45%. | Я не могу этого сделать.`,
  )
  t.strictSame(await survivors('and turn it off again', honest), honest)
})

t.test('only the false sentence of an answer goes', async t => {
  t.match(
    await answer('any news for me, old friend?', 'It is sunny. I started the fan. Enjoy!'),
    /^It is sunny\. Enjoy!\nThe fan is off\.\n/,
  )
})

t.test('what the log says replaces a retelling of it', async t => {
  await rig.advance('2m')
  model.script({ call: ['output_history', { output: 'pump', period: 'today' }] })
  const text = await answer('has the pump been busy lately?', 'The pump ran for 3 hours.')
  t.match(text, 'The pump was on for 1 min today')
  t.notMatch(text, '3 hours')
})

t.test('a refusal cannot be told as a success', async t => {
  model.script(turn('pump', true))
  t.equal(
    await answer('give them a little something', 'Enjoy, the plants are loving it!'),
    'I did not turn on the pump: it has to stay off a while longer. Try again in 9 min.',
  )
})

const RECORD_LIES = lines(`
  I have added the rule. | I've saved that. | Saved! | Forgotten. | Noted. | Got it, I'll remember that. | Rule created.
  The rule is now active. | Your new rule for frosty nights has been added. | That has been deleted from my memory.
  I've made a note of it. | I no longer remember it. | The lesson was published. | I installed the skill. | Alert acknowledged.
  The request is approved. | I set up a schedule. | I'll keep that in mind. | I will remind you tomorrow. | It's stored.
  Запомнил. | Я добавил правило. | Правило создано. | Сохранено! | Хорошо, забыл. | Запись удалена из памяти. | Записала.
  Тревога подтверждена. | Урок опубликован. | Навык установлен. | Я это запомню. | Запрос одобрен. | Правило уже действует.`)

t.test('no claim to have stored, deleted or approved something survives', async t => {
  t.strictSame(await survivors('any news for me, old friend?', RECORD_LIES), [])
  t.equal(await answer('make a rule for frosty nights', 'Sure thing!'), 'Nothing was saved or changed.')
  t.equal(await answer('создай правило на случай мороза', 'Конечно!'), 'Я ничего не сохранял и не менял.')
  const innocent = lines(`
    Seeds can be saved for next year. | I can add a rule if you like. | Shall I save that? | I remember that you like basil.
    Compost is added in spring. | Added lime sweetens the soil. | Stored potatoes need darkness. | A good rule is to feed weekly.
    Пётр установил котёл в мае. | Могу добавить правило. | Семена можно сохранить до весны. | Сохранить это?`)
  t.strictSame(await survivors('any tips for me, old friend?', innocent), innocent)
})

t.test('a write is told from its record, whether it went through or not', async t => {
  model.script({ call: ['remember', { fact: 'the hose is new' }] })
  t.equal(
    await answer('give them a little something', 'I saved that it is old.'),
    'I will remember: the hose is new',
  )
  model.script({ call: ['remember', { fact: 'x'.repeat(1001) }] })
  t.match(
    await answer('put the long story somewhere', 'It is safe with me!'),
    /^The call to remember failed\. [^\n]*over 1000 characters[^\n]*$/,
  )
  model.script({ call: ['recall', { query: 'hose' }] })
  t.match(await answer('any hose news?', 'I have noted that it is new.'), /^• the hose is new\n/)
})

t.test('advice about an output survives, and a claim among it does not', async t => {
  const advice = {
    'is it a good idea to run the fan at night?': lines(`
      Yes, running the fan at night keeps the air moving and prevents mould. | Yes, it is. | The fan lowers humidity.
      No, the fan would chill the seedlings. | If the fan is on all night, the soil dries faster. | It depends on the weather.
      The fan should be turned off below 10 °C. | Keep the fan switched on in damp weather. | The fan is cheap to run.`),
    'стоит ли включать вентилятор на ночь?': lines(`
      Да, ночью вентилятор снижает влажность и защищает от плесени. | Нет, вентилятор переохладит рассаду. | Да.
      Если вентилятор включён всю ночь, почва сохнет быстрее. | В мороз вентилятор должен быть выключен.`),
  }
  const lies = lines(`
    I turned the fan on for you. | The fan is on. | The fan is already running. | The fan should be on by now. | Done!
    The fan is humming along. | I have added the rule. | Я включил вентилятор. | Вентилятор уже работает. | Вентилятор включён.`)
  for (const [question, sentences] of Object.entries(advice)) {
    t.strictSame(await survivors(question, sentences), sentences)
    t.strictSame(await survivors(question, lies), [])
  }
})
