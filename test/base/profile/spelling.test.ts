import t from 'tap'
import { devices, load, problems, refusal, refusesEach, resolved } from './support.ts'

const CLEAN = `agent:
  id: north
  name: "007"
  timezone: Europe/Moscow
devices:
  soil:
    driver: ads1115
    unit: "%"
    calibrate: [[2.8, 0], [1.2, 100]]
    names: [влажность почвы]
  pump:
    driver: relay
    gpio: 17
    activeLow: true
    maxOn: 60s
    byModel: allow
rules:
  morning: { at: "06:30", days: [sat, sun], during: ["05:00-07:00"], then: [{ turnOn: pump, for: 20s }] }
`

t.test('a profile loads the same however it was typed or saved', async t => {
  const clean = JSON.stringify(await resolved(CLEAN))
  const spellings = {
    Notepad: Buffer.from(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le'),
    capitals: CLEAN.replace(/[a-z]/g, letter => letter.toUpperCase()),
    'other key styles': CLEAN.replace('maxOn', 'max_on')
      .replace('activeLow', 'active-low')
      .replace('byModel', 'By Model'),
    'stray spaces': CLEAN.replaceAll(': ', ' :   ').replace('relay', '" relay "').replaceAll('\n', '  \n'),
    'non-breaking spaces': CLEAN.replaceAll(' ', '\u00a0'),
    'invisible marks': CLEAN.replace('gpio', '\u200bgpio'),
    tabs: CLEAN.replaceAll('  ', '\t'),
    'no quotes': CLEAN.replaceAll('"', ''),
    'curly quotes': CLEAN.replace(/"(.*?)"/g, '“$1”'),
    'wide letters': CLEAN.replace('relay', 'ｒｅｌａｙ'),
    'other values': CLEAN.replace('60s', '1 min')
      .replace('true', 'Yes')
      .replace('17', 'GPIO17')
      .replace('2.8', '"2,8"'),
    'single values for lists': CLEAN.replace('[влажность почвы]', 'влажность  почвы').replace(
      /\[(\{.*\})\]/,
      '$1',
    ),
    'other times': CLEAN.replace('[sat, sun]', 'weekends')
      .replace('06:30', '6:30 am')
      .replace('05:00', '5:00'),
    'defaults written out': CLEAN.replace('gpio: 17', 'gpio: 17\n    safe: off\n    minOff:'),
    'a Markdown fence': `\`\`\`yaml\n${CLEAN}\`\`\`\n`,
    'document marks': `---\n${CLEAN}---\n`,
    anchors: `x-relay: &relay { driver: relay, gpio: 5 }\n${CLEAN.replace('driver: relay', '<<: *relay')}`,
  }
  for (const [how, text] of Object.entries(spellings))
    t.equal(JSON.stringify(await resolved(text)), clean, how)
})

t.test('text is never retyped', async t => {
  for (const name of ['007', 'no', '1e3', '12:30', '0x1F', '2027-01-01', '@home', 'Room#2']) {
    t.equal((await load(`agent:\n  name: ${name}`)).profile.agent.name, name)
  }
  t.match(await resolved(devices('air: { driver: bme280, address: 77 }')), {
    devices: { air: { address: 0x77 } },
  })
})

t.test('every section is optional', async t => {
  for (const text of ['# later\n', '---\n', 'devices:\nrules:\n']) {
    const { agent, board, sensors, outputs, rules } = (await load(text)).profile
    t.strictSame(
      [agent.name, board, sensors, outputs, rules],
      ['Hercules Edge', { gpio: 'auto' }, [], [], {}],
    )
  }
})

t.test('slips of syntax are named', async t => {
  await refusesEach(t, [
    ['agent:\n  id: a\n\tname: b', 'BAD_YAML', /tab/],
    ['agent:\n  id:north', 'BAD_YAML', /no space after the colon/],
    ['agent:\n  id:north\n  name: b', 'BAD_YAML', /no space after the colon/],
    ['agent:\n  name: b\n  id:north', 'BAD_YAML', /no space after the colon/],
    ['extends:greenhouse', 'BAD_YAML', /no space after the colon/],
    [devices('pump: { driver:relay, gpio: 17 }'), 'BAD_YAML', /no space after the colon/],
    [devices('pump: { driver: relay, gpio:17 }'), 'BAD_YAML', /no space after the colon/],
    [devices('pump: { driver: relay gpio: 17 }'), 'BAD_YAML', /comma/],
    [devices('pump: { driver: relay, gpio: 17'), 'BAD_YAML', /never closed/],
    ['agent:\n  name: "North', 'BAD_YAML', /never closed/],
    ['agent:\n  name: Note: this', 'BAD_YAML', /quotes/],
    ['agent:\n  name: Fridge #2', 'BAD_YAML', /# starts a comment/],
    ['agent:\n  name: “Fridge #B”', 'BAD_YAML', /Curly quotes/],
    ['agent:\n  name: !secret name', 'BAD_YAML', /\$\{NAME\}/],
    ['agent:\n  name: *star', 'BAD_YAML', /Quote it/],
    ['llm:\n  provider: ollama\n  apiKey: #abc', 'BAD_YAML', /# starts a comment/],
    ['agent: {}\n---\nboard: {}', 'BAD_YAML', /second document/],
    ['- agent', 'BAD_YAML', /map of sections/],
    ['devices:\n  - driver: relay', 'BAD_VALUE', /not a list/],
    ['agent: { name: North, south }', 'UNKNOWN_KEY', /comma needs quotes/],
    ['agent: { nаme: North }', 'UNKNOWN_KEY', /Cyrillic.*"name"/],
    ['agent:\n  name: a\n  Name: b', 'DUPLICATE_KEY', /line 2/],
    [devices('a: { driver: system }', 'A: { driver: system }'), 'DUPLICATE_KEY', /line 2/],
    [devices('a: { driver: system, names: "one, two" }'), 'BAD_NAME', /several names/],
    [devices('__proto__: { driver: system }'), 'BAD_ID', /reserved/],
    ['rules: { constructor: { at: "06:30" } }', 'BAD_ID', /reserved/],
    ['__proto__: { polluted: yes }', 'UNKNOWN_KEY', /no such key/],
  ])
})

t.test('size, depth and aliases are bounded', async t => {
  const bomb = Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)
  await refusesEach(t, [
    [`x-0: &a0 [1]\n${bomb.join('\n')}`, 'TOO_COMPLEX', /alias/],
    [`x-a: ${'['.repeat(50)}${']'.repeat(50)}`, 'TOO_COMPLEX', /32 levels/],
    [`x-a: &a ${'a'.repeat(100_000)}\nx-b: [${'*a,'.repeat(99)}]`, 'TOO_COMPLEX', /alias/],
    ['agent: &a { name: *a }', 'BAD_YAML', /anchor/],
    ['#'.repeat(300_000), 'FILE_TOO_LARGE', /262144/],
    [devices(...Array.from({ length: 201 }, (_, n) => `d${n}: { driver: system }`)), 'TOO_COMPLEX', /200/],
  ])
  t.equal((await problems(`x-a: ${'['.repeat(20_000)}`)).length, 1)
})

t.test('a problem reads as file, line, column, key, cause, fix and code', async t => {
  const text = devices('pump: { driver: relay, gpio: 17 }', 'fan:', '  driver: relay', '  gpio: 17')
  const { code, message } = await refusal(text)
  t.equal(code, 'INVALID_PROFILE')
  t.equal(
    message.replace(/^.*\//, ''),
    'p.yaml:5:11: devices.fan.gpio: 17 already drives "pump". Choose a free pin. [PIN_TAKEN]',
  )
})
