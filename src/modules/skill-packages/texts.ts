import { defineTexts } from '../../base/messages.ts'
import type { NamedPeriod } from '../../assistant/tools/periods.ts'

const en = {
  outOfRange: (p: { value: string; min: string; max: string }) =>
    `This skill takes from ${p.min} to ${p.max}, not ${p.value}.`,
  run: (p: { name: string }) => `Run the skill ${p.name}, which switches outputs?`,
  stepsLeft: 'The rest of the skill was not run.',
  unclear: 'That can be read in more than one way. Say it differently.',
  stillInForce: (p: { name: string; version: number }) =>
    `The skill ${p.name} was edited, but version ${p.version} stays in force. \`hercules-edge skills list\` gives the cause.`,
  doesNotRun: (p: { name: string }) =>
    `The skill ${p.name} does not run. \`hercules-edge skills list\` gives the cause.`,

  inOrder: (p: { steps: string[] }) => p.steps.join(', then '),
  read: (p: { channel: string }) => `read ${p.channel}`,
  tellState: (p: { output: string }) => `tell whether ${p.output} is on`,
  tellRange: (p: { channel: string; period: string }) =>
    `tell the lowest, highest and mean of ${p.channel} ${p.period}`,
  tellRuntime: (p: { output: string; period: string }) => `tell how long ${p.output} ran ${p.period}`,
  tellStatus: 'tell the status',
  tellAlerts: 'list the alerts',
  namedPeriod: (p: { name: NamedPeriod }) => p.name.replace('-', ' '),
  lastPeriod: (p: { time: string }) => `in the last ${p.time}`,

  none: 'none',
  noSkill: (p: { name: string; known: string }) => `There is no skill "${p.name}". There are: ${p.known}.`,
  nameTaken: (p: { name: string }) => `There is already a skill ${p.name}. Choose another name.`,
  writtenHere: (p: { name: string }) =>
    `This agent has a skill ${p.name} that was written here. Rename its folder, or import with --replace.`,
  tooMany: (p: { most: number }) => `There are already ${p.most} skills. Remove one.`,
  noNumbersLeft: (p: { name: string }) =>
    `${p.name} has run out of version numbers. Remove it, and add it again.`,
  noVersion: (p: { name: string; version: number; kept: string }) =>
    `${p.name} has no ${p.version ? `version ${p.version}` : 'earlier version'}. Kept: ${p.kept}.`,
  neverPassed: (p: { name: string }) => `No version of ${p.name} has passed its checks. Mend it first.`,
  isPrivate: (p: { name: string }) => `${p.name} is private. To share it, take "private" out of skill.json.`,
  holdsKey: (p: { file: string }) => `${p.file} holds one of this agent's keys. Take it out.`,
  testFails: (p: { say: string; problem: string }) => `The test "${p.say}" fails. ${p.problem}`,
  taken: (p: { sentence: string; owner: string }) =>
    `"${p.sentence}" already belongs to ${p.owner}. Reword the trigger.`,
  builtInSkill: 'a built-in skill',
  otherSkill: (p: { name: string }) => `the skill ${p.name}`,
  noRoom: "The manifest has no room for more triggers. Remove a skill or shorten this one's.",
  claimsSwitching: (p: { template: string }) =>
    `skill.json: the answer "${p.template}" could be taken for a report of switching. Keep to readings and advice: the agent says itself what outputs do.`,
  denied: (p: { id: string }) =>
    `${p.id} has byModel: deny, so no imported skill may switch it. Choose another output, or write the skill yourself.`,
  usedTwice: (p: { id: string }) => `${p.id} would stand for two of the skill's devices.`,
  wrongDevice: (p: { name: string; chosen: string; need: string; ids: string[] }) =>
    `{${p.name}} is set to "${p.chosen}", which is not ${p.need} here. These are: ${p.ids.join(', ')}.`,
  severalFit: (p: { name: string; need: string; ids: string[] }) =>
    `{${p.name}} needs ${p.need}, and could be: ${p.ids.join(', ')}.`,
  noDevice: (p: { name: string; need: string }) =>
    `{${p.name}} needs ${p.need}, and this agent has none. Add one to the profile, or say there what an existing device is.`,
  chooseDevice: (p: { name: string; cause: string }) =>
    `${p.cause} Choose with --device ${p.name}=ID when importing, or in local.json: { "devices": { "${p.name}": "ID" } }.`,
  ofKind: (p: { kinds: string[] }) => ` of kind ${p.kinds.join(' or ')}`,
  anOutput: (p: { kind: string; dimmable: boolean }) => `${p.dimmable ? 'a dimmable' : 'an'} output${p.kind}`,
  aChannel: (p: { kind: string; unit: string }) => `a channel${p.kind}${p.unit && ` in ${p.unit}`}`,
}

const ru: typeof en = {
  outOfRange: p => `Этот навык принимает от ${p.min} до ${p.max}, а не ${p.value}.`,
  run: p => `Выполнить навык ${p.name}? Он переключает выходы.`,
  stepsLeft: 'Остальные шаги навыка не выполнены.',
  unclear: 'Это можно понять по-разному. Скажите иначе.',
  stillInForce: p =>
    `Навык ${p.name} изменён, но продолжает действовать версия ${p.version}. Причину покажет \`hercules-edge skills list\`.`,
  doesNotRun: p => `Навык ${p.name} не работает. Причину покажет \`hercules-edge skills list\`.`,

  inOrder: p => p.steps.join(', затем '),
  read: p => `читать ${p.channel}`,
  tellState: p => `сообщать, включён ли выход ${p.output}`,
  tellRange: p => `сообщать минимум, максимум и среднее для ${p.channel} ${p.period}`,
  tellRuntime: p => `сообщать, сколько работал выход ${p.output} ${p.period}`,
  tellStatus: 'сообщать состояние',
  tellAlerts: 'перечислять оповещения',
  namedPeriod: p =>
    ({
      today: 'за сегодня',
      yesterday: 'за вчера',
      'last-night': 'за прошлую ночь',
      'this-morning': 'за это утро',
      'this-week': 'за эту неделю',
      'last-week': 'за прошлую неделю',
      'this-month': 'за этот месяц',
    })[p.name],
  lastPeriod: p => `за последние ${p.time}`,

  none: 'нет',
  noSkill: p => `Навыка «${p.name}» нет. Другие навыки: ${p.known}.`,
  nameTaken: p => `Навык ${p.name} уже есть. Выберите другое имя.`,
  writtenHere: p =>
    `На этом агенте уже написан навык ${p.name}. Переименуйте его папку или импортируйте с --replace.`,
  tooMany: p => `Навыков уже ${p.most}. Удалите один из них.`,
  noNumbersLeft: p => `У навыка ${p.name} закончились номера версий. Удалите его и добавьте заново.`,
  noVersion: p =>
    `У навыка ${p.name} нет ${p.version ? `версии ${p.version}` : 'более ранней версии'}. Сохранённые версии: ${p.kept}.`,
  neverPassed: p => `Ни одна версия навыка ${p.name} не прошла проверку. Сначала исправьте его.`,
  isPrivate: p => `Навык ${p.name} личный. Чтобы поделиться им, уберите "private" из skill.json.`,
  holdsKey: p => `В ${p.file} записан один из ключей агента. Уберите его.`,
  testFails: p => `Тест «${p.say}» не пройден. ${p.problem}`,
  taken: p => `Фраза «${p.sentence}» уже принадлежит ${p.owner}. Измените её.`,
  builtInSkill: 'встроенному навыку',
  otherSkill: p => `навыку ${p.name}`,
  noRoom: 'В манифесте нет места для новых фраз. Удалите какой-нибудь навык или сократите фразы этого.',
  claimsSwitching: p =>
    `skill.json: ответ «${p.template}» можно принять за отчёт о переключении. Оставьте показания и советы: о выходах агент сообщает сам.`,
  denied: p =>
    `У выхода ${p.id} указано byModel: deny, поэтому импортированный навык не может его переключать. Выберите другой выход или напишите навык сами.`,
  usedTwice: p => `${p.id} заменяло бы сразу два устройства навыка.`,
  wrongDevice: p =>
    `Для {${p.name}} выбрано «${p.chosen}», но это не ${p.need}. Подходят: ${p.ids.join(', ')}.`,
  severalFit: p => `Для {${p.name}} нужен ${p.need}. Подходят: ${p.ids.join(', ')}.`,
  noDevice: p =>
    `Для {${p.name}} нужен ${p.need}, а у агента такого нет. Добавьте его в профиль или укажите там вид имеющегося устройства.`,
  chooseDevice: p =>
    `${p.cause} Укажите --device ${p.name}=ID при импорте или запишите в local.json: { "devices": { "${p.name}": "ID" } }.`,
  ofKind: p => ` вида ${p.kinds.join(' или ')}`,
  anOutput: p => `${p.dimmable ? 'регулируемый ' : ''}выход${p.kind}`,
  aChannel: p => `канал${p.kind}${p.unit && ` в ${p.unit}`}`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    skillPackages: typeof en
  }
}

export const texts = defineTexts('skillPackages', { en, ru })
