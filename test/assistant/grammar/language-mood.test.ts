import t from 'tap'
import '../../../src/modules/index.ts'
import { isPlainCommand } from '../../../src/assistant/grammar/mood.ts'

const COMMANDS = [
  'and turn it off again',
  "it's hot in here, cool it down",
  'could you turn on the fan?',
  "could you restart the router, if you don't mind?",
  'the orchids look thirsty, water them',
  "I can't see, turn the projector on",
  'turn on the kettle, will you?',
  'fan off',
  'turn on the kettle in the kitchen for a few minutes',
  'make it warmer in here',
  'turn on the fan and open the vent',
  'включи насос ненадолго',
  'set the dimmer at 40%',
  'а теперь выключи его',
  'жарко, остуди тут всё',
  'не мог бы ты перезагрузить роутер?',
  'включи чайник на пять минут',
]

const OTHER_TALK = {
  questions: [
    'turn it on?',
    'is it on',
    'how do I turn it on',
    'could you turn it on? Is it safe?',
    'включить его?',
  ],
  negations: [
    "don't turn it on",
    'don’t turn it on',
    'turn it on, no wait',
    'не включай',
    'включи, хотя нет',
  ],
  conditions: [
    "turn it on if it's hot",
    'turn it on as it gets dark',
    'включи его, если жарко',
    'будет жарко, включи',
  ],
  reports: [
    'he said turn it on',
    'turn it on, she says',
    '"turn it on"',
    'Bob: turn it on',
    'включи его, сказал он',
  ],
  hypotheses: ['suppose we turn it on', 'maybe turn it on', 'я бы включил', 'включи я его, всё бы сгорело'],
  later: [
    'turn it on at 6',
    'turn it on in five minutes',
    'turn it on tonight',
    'включи через час',
    'включи в шесть',
  ],
  statements: [
    'the light is out',
    'the open valve',
    'start button is broken',
    'выключить его забыл',
    'выключишь свет',
  ],
  'ability, permission and intention': [
    'are you able to restart the router?',
    'can we turn it on?',
    'will you turn it on?',
    'ты можешь включить чайник?',
    'мне включить чайник',
    'надо перезагрузить роутер',
  ],
  'more than an order': [
    'turn on the kettle and the fuse blows',
    'turn on the heater in cold weather',
    'start button on the pump sticks',
    'включи чайник и выбьет пробки',
    'включи насос написала жена',
  ],
  reminders: ['remember to turn off the pump', 'напомни выключить насос'],
  noise: ['', 'hello', 'turn it on ❌', `turn it on ${'very '.repeat(400)}`],
}

t.test('an order is a plain command, whatever it is about', async t => {
  for (const sentence of COMMANDS) t.ok(isPlainCommand(sentence), sentence)
})

for (const [kind, sentences] of Object.entries(OTHER_TALK)) {
  t.test(`not plain commands: ${kind}`, async t => {
    t.strictSame(sentences.filter(isPlainCommand), [])
  })
}
