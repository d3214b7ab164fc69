/** The worst that is known for each format, as `[head, piece, tail]`. The piece is repeated, and `§` in it counts up. */
const FRONT = '---\nvisibility: hub\n'
const LESSON = `${FRONT}---\n`
const ANSWER = 'source: north\nstatus: answered\nanswer: a\nlinks: []\nlimitations: []\n'
const SHEET = 'time,fridge\n2027-01-04T09:00:00Z,4.5\n2027-01-04T09:10:00Z,4.7\n'

/** Nine lines that would unfold into a thousand million values. */
const ALIAS_BOMB = Array.from({ length: 9 }, (_, n) => {
  const items = Array(10).fill(n === 0 ? 'x' : `*a${n - 1}`)
  return `a${n}: &a${n} [${items.join(', ')}]\n`
}).join('')

const inYaml = head => [
  [`${head}a: `, '['],
  [`${head}a:\n`, '- '],
  [`${head}a: x`, ' ', 'x'],
  [`${head}${ALIAS_BOMB}#`, 'x'],
]

/** The first of each is sound, so it must be taken. */
export const SHAPES = {
  condition: [
    ['soil < 0.', '1'],
    ['soil < 30', ' or soil < 30'],
    ['', '(', 'soil < 30'],
    ['', 'not ', 'fan'],
    ['soil < ', '-', '1'],
    ['soil < ', '9'],
    ['', 'a', ' < 1'],
  ],
  duration: [
    ['', '1s'],
    ['', '9', 's'],
    ['1', ' ', '!'],
  ],
  english: [
    ['turn on the pump', ' '],
    ['', 'please ', 'turn on the pump'],
    ['turn on the pump', ' and the fan'],
    ['turn on the pump for ', '9', ' seconds'],
    ['remember that', ' ', '?'],
    ['', 'a'],
  ],
  russian: [
    ['включи насос', ' '],
    ['', 'ну ', 'включи насос'],
    ['включи насос на', ' двадцать', ' секунд'],
    ['', 'ё'],
  ],
  lesson: [
    [`${LESSON}Water at dawn.`, ' '],
    [`${FRONT}title: `, '[', '\n---\ntext'],
    [`${FRONT}title: `, ': “', '\n---\ntext'],
    [`${FRONT}${ALIAS_BOMB}---\ntext`, ' '],
    ['', '—', 'x'],
    [LESSON, '\n', 'text'],
    [`${LESSON}${'password for '.repeat(1200)}`, ' '],
    [`${LESSON}${'visibility '.repeat(1400)}`, ' '],
    [`${LESSON}${'://a:'.repeat(3000)}`, ' '],
  ],
  request: [['query: water', ' '], ...inYaml(''), ['query: ', ': “'], ['', '\n'], ['', 'a§: 1\n']],
  answer: [[`${ANSWER}#`, 'x'], ...inYaml(ANSWER)],
  setup: [
    ['HOSTNAME=shed\n#', 'x'],
    ['WIFI_SSID="', '" #'],
    ['WIFI_SSID=a', ' ', 'b'],
    ['', 'a ', '=1'],
    ['', 'A§=1\n'],
    ['OLLAMA_HOST=', '://'],
  ],
  skill: [
    [undefined, ' '],
    ['', '['],
    ['', '{"a":'],
    ['{', '"a§":1,', '"a":1}'],
    ['{"steps":[', '{},', '{}]}'],
    ['{"a":"', 'x'],
  ],
  trigger: [
    ['top up ', 'x'],
    ['go ', '(a|b)'],
    ['go ', '[a]'],
    [`go ${'('.repeat(90)}a`, ')'],
    ['go ', '{time}'],
  ],
  profile: [
    ['extends: greenhouse\n#', 'x'],
    ...inYaml(''),
    ['', 'a§: 1\n'],
    ['agent: { name: "', '${', '" }'],
  ],
  csv: [
    [SHEET, `${' '.repeat(9999)}\n`],
    [SHEET, ','],
    [`${SHEET}"`, 'x'],
  ],
  mqtt: [
    ['21.5', ' '],
    ['', '['],
    ['', '1', 'x'],
    [`${'['.repeat(8000)}${']'.repeat(8000)}`, ' '],
    ['{', '"a§":1,', '"a":1}'],
  ],
  frame: [
    ['{"sent":1}', ' '],
    ['', '['],
    ['{"sent":1,"a":[', '[],', '[]]}'],
    ['{', '"a§":1,', '"sent":1}'],
  ],
}

/** These take up to seconds each, so they are left to longer runs. */
export const SLOW_SHAPES = {
  answer: [
    [ANSWER, 'a§: 1\n'],
    [ANSWER, ']\n'],
  ],
  profile: [
    ['', ']\n'],
    ['', ']'],
    ['a: [', ',', ']'],
  ],
  csv: [
    [`${'46391,'.repeat(1000)}\n`.repeat(200), `${' '.repeat(9999)}\n`],
    [SHEET, '\n'],
    [SHEET, `2027-01-04T09:20:00Z${',1'.repeat(900)}\n`],
    ['time,fridge\n', `${' '.repeat(85)}1800§,4.5\n`],
    ['', `${'46391,'.repeat(10_000)}\n`],
    [`${SHEET}${','.repeat(4_900_000)}\n`, ' '],
    [`time${',a'.repeat(16_000)}\n`, `2027-01-04T09:20:00Z${',12345.6'.repeat(16_000)}\n`],
    [SHEET, `${'ﷺ'.repeat(10_000)}\n`],
  ],
}
