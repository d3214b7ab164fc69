import fc from 'fast-check'
import t from 'tap'
import { readLesson, writeLesson } from '../../../src/modules/garden/protocol/lesson.ts'
import { HerculesError } from '../../../src/base/errors.ts'

const CLEAN = `---
id: dawn
topic: watering
visibility: friends
friends: [south, east]
safe_to_import: true
requires_approval: false
contains_private_context: false
---
# Water at dawn
Less evaporates.
`
const MEANT = {
  kind: 'lesson',
  id: 'dawn',
  title: 'Water at dawn',
  topic: 'watering',
  text: '# Water at dawn\nLess evaporates.',
  visibility: 'friends',
  friends: ['south', 'east'],
  safe_to_import: true,
  requires_approval: false,
  contains_private_context: false,
}

const inFrontMatter = change => text => text.replace(/(?<=^---\n)[^]*?(?=\n---)/, change)

/** In an order in which any of them can be combined. */
const HABITS = {
  'capital letters': inFrontMatter(text =>
    text.replace(/^[a-z]|(?<=visibility: |\[)[a-z]/gm, letter => letter.toUpperCase()),
  ),
  'yes and no': text => text.replace('true', 'Yes').replaceAll('false', 'NO'),
  'spaces in names': inFrontMatter(text => text.replaceAll('_', ' ')),
  'friends without brackets': text => text.replace(/\[(.*)\]/, '$1'),
  'curly quotes': text => text.replace('watering', '“watering”'),
  comments: text => text.replace(/^id: dawn/im, '# visibility: private\n$& # its name'),
  'no space after the colon': inFrontMatter(text => text.replace(/^(topic|visibility): /gim, '$1:')),
  'tabs and hard spaces': inFrontMatter(text => text.replace(/(import|approval): /gi, '$1\u00a0:\t')),
  indented: inFrontMatter(text => text.replace(/^/gm, '  ')),
  'dashes for fences': text => text.replace(/^---$/gm, '— '),
  'in a code block': text => `\`\`\`markdown\n${text}\`\`\``,
  'blank lines first': text => `\n \n${text}\n\n`,
  CRLF: text => text.replaceAll('\n', '\r\n'),
  BOM: text => `\ufeff${text}`,
}

const withFields = fields => `---\n${fields}\n---\nText.`

t.test('a lesson is read as meant, however it is typed', async t => {
  for (const [name, habit] of Object.entries(HABITS))
    t.strictSame(readLesson(habit(CLEAN)).lesson, MEANT, name)
  const mixed = fc.property(fc.subarray(Object.values(HABITS)), habits => {
    return (
      JSON.stringify(readLesson(habits.reduce((text, habit) => habit(text), CLEAN)).lesson) ===
      JSON.stringify(MEANT)
    )
  })
  t.doesNotThrow(() => fc.assert(mixed, { seed: 7, numRuns: 300 }))
  t.strictSame(readLesson(CLEAN.replace(' [south, east]', '\n- south\n- east')).lesson, MEANT)
  t.strictSame(readLesson(writeLesson({ ...MEANT, source_agent: 'north' })).lesson, MEANT)
  for (const topic of ['Watering: July', 'pump #2', '007', 'no', '${HOME}', '*new*', 'полив'])
    t.equal(readLesson(withFields(`topic: ${topic}`)).lesson.topic, topic)
})

t.test('what is missing takes the most private choice, and doubt makes it private', async t => {
  t.hasStrict(readLesson(withFields('visibility: hub')).lesson, {
    visibility: 'hub',
    safe_to_import: false,
    requires_approval: true,
    contains_private_context: false,
  })
  const doubts = [
    ['Just text.', /does not start with front matter/],
    ['visibility: public\n\nNo fences.', /does not start with front matter/],
    [`A title\n${withFields('visibility: public')}`, /does not start with front matter/],
    [withFields('visibility:'), /no visibility/],
    [withFields('visibility: hub\ncontains_private_context:'), /left empty/],
    [withFields('visibility: friends'), /names no friends/],
    [withFields('visibility: public\ncontains_private_context: да'), /contains private context/],
    [`${withFields('visibility: public')}\n**Visibility:** private`, /Line 5 says/],
    [withFields('visibility: public\ntopic: x contains_private_context: yes'), /Line 3 says/],
  ]
  for (const [text, why] of doubts)
    t.match(readLesson(text), { lesson: { visibility: 'private' }, notes: [why] })
  t.match(readLesson(withFields('visibility: hub\ndate: today')), {
    lesson: { visibility: 'hub' },
    notes: [/Line 3 .* left out/],
  })
  t.not(readLesson('# Same\nOne.').lesson.id, readLesson('# Same\nTwo.').lesson.id)
})

t.test('what cannot be read is refused with its line and cause', async t => {
  const refusals = [
    [withFields('visibility: everyone'), /Line 2: visibility must be one of/],
    [withFields('visibility: [hub, private]'), /Line 2: visibility takes one value/],
    [withFields('visibility: private\nVisibility: hub'), /Line 3: this repeats the field on line 2/],
    [
      withFields('visibility: hub\ncontains_privat_context: yes'),
      /Line 3: .* Did you mean contains_private_context/,
    ],
    [withFields('visibility: hub\nconfidential: yes'), /Line 3: there is no such field/],
    [withFields('visibility: hub\nвидимость: личное'), /Line 3: there is no such field/],
    [withFields('visibility: hub\nmeta:\n  contains_private_context: yes'), /Line 3: write one/],
    [withFields('visibility: hub\ncontains_:rivate_context: yes'), /Line 3: there is no such field/],
    [withFields('contains_private_context: maybe'), /Line 2: .* must be yes or no/],
    [withFields('id: ../up'), /Line 2: an id has/],
    [withFields('friends: [юг]'), /Line 2: friends is a list of agents/],
    [withFields('topic: &a x\nid: *a'), /Line 3: an id has/],
    ['---\nvisibility: hub\nText.', /Line 1: the front matter never ends/],
    ['---\nid: x\n---\n', /has no text/],
    ...['[', '{a: ', '- ', '? '].map(opening => [withFields(opening.repeat(1900)), /Line 2: write one/]),
    ['x'.repeat(16_001), /over 16000 characters/],
    ['T\0e\0x\0t', /not plain text/],
  ]
  for (const [text, message] of refusals) t.throws(() => readLesson(text), { name: 'HerculesError', message })
})

t.test('no slip of the hand makes a private lesson shared, or crashes the reader', async t => {
  const privates = ['visibility: private', 'visibility: public\ncontains_private_context: true'].map(fields =>
    withFields(`id: a\n${fields}\ntopic: b`),
  )
  // A # makes the line a comment, and so does say something else.
  const typed = fc
    .oneof(
      fc.constantFrom(...'\n\t :-"\'[]{}|>&*!%@`?,.'.split(''), '', '\n---\n', '\n  '),
      fc.string({ unit: 'binary', maxLength: 1 }),
    )
    .filter(text => text !== '#')
  const slip = fc.record({ at: fc.nat(90), cut: fc.nat(1), typed })
  const isShared = text => {
    try {
      return readLesson(text).lesson.visibility !== 'private'
    } catch (error) {
      if (error instanceof HerculesError) return false
      throw error
    }
  }
  const slipped = (text, { at, cut, typed }) => text.slice(0, at) + typed + text.slice(at + cut)
  const runs = { seed: 7, numRuns: Number(process.env.HERCULES_FUZZ_RUNS ?? 2000) }
  t.doesNotThrow(() =>
    fc.assert(
      fc.property(fc.constantFrom(...privates), slip, (text, one) => !isShared(slipped(text, one))),
      runs,
    ),
  )
  t.doesNotThrow(() =>
    fc.assert(
      fc.property(fc.array(slip, { maxLength: 12 }), slips => void isShared(slips.reduce(slipped, CLEAN))),
      runs,
    ),
  )
})
