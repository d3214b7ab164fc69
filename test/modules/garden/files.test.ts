import {
  appendFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { RequestFolder } from '../../../src/modules/garden/request-folder.ts'
import {
  readRequest,
  readResponse,
  writeRequest,
} from '../../../src/modules/garden/protocol/proxy-markdown.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { startGreenhouse } from '../../assistant/support.ts'
import { eventually } from '../../support/namespaces.ts'
import { scratchFolder } from '../../support/storage.ts'
import { base, lesson } from './support.ts'

const REQUEST = {
  from_agent: 'south',
  to: 'hub',
  target: ['north', 'east'],
  mode: 'ask-base',
  query: 'Pump #2: why does it stall?',
  privacy: 'patterns only',
  expected_answer: 'a cause',
}

function watch(folder = scratchFolder()) {
  const asked = []
  const ask = async ({ query }) => {
    asked.push(query)
    return {
      source: 'north',
      status: 'answered',
      answer: `About ${query}\n---\n# and more`,
      links: [],
      limitations: [],
    }
  }
  const watcher = new RequestFolder({
    folder,
    source: 'south',
    clock: new SimulatedClock(),
    log: console,
    ask,
  })
  return {
    folder,
    asked,
    look: () => watcher.look(),
    settle: () => watcher.look().then(() => watcher.look()),
    drop: (name, text) => writeFileSync(join(folder, name), text),
    answer: name => readResponse(readFileSync(join(folder, name), 'utf8')).answer,
  }
}

t.test('a damaged response is refused with its cause', async t => {
  t.throws(() => readResponse('# Proxy response\nsource: a\nsource: b'), /Line 3: this is not YAML/)
  t.throws(() => readResponse(`links: ${'['.repeat(100_000)}`), /Line 1: this is nested too deeply/)
  t.throws(() => readResponse('Water at dawn.'), /source is missing/)
})

t.test('a request is read as written, or as typed', async t => {
  t.strictSame(readRequest(writeRequest(REQUEST)), REQUEST)
  const typed = [
    '\ufeff## My request',
    '',
    '```yaml',
    'From agent: south',
    'To: hub',
    'Target: North, east',
    'Mode: Ask Base',
  ]
  const rest = [
    'Query: Pump #2: why does it stall?',
    'privacy: patterns only',
    'expected-answer: a cause',
    '```',
  ]
  t.strictSame(readRequest([...typed, ...rest].join('\r\n')), REQUEST)
  t.throws(() => readRequest('# R\nquery: x\nprivcy: private'), /Line 3: .* Did you mean privacy/)
  t.throws(() => readRequest('# R\nmode: ask-base'), /query is missing/)
})

t.test('a file is answered once it is whole, once, and again when it changes', async t => {
  const site = watch()
  site.drop('a.md', '# Request\nquery: half')
  await site.look()
  appendFileSync(join(site.folder, 'a.md'), ' and whole')
  await site.look()
  t.strictSame(site.asked, [])
  await site.settle()
  t.equal(site.answer('a.answer.md'), 'About half and whole\n---\n# and more')

  const restarted = watch(site.folder)
  await restarted.settle()
  site.drop('a.md', 'query: another')
  await restarted.settle()
  t.strictSame([site.asked, restarted.asked], [['half and whole'], ['another']])
})

t.test('links are not followed, and odd files harm nothing', async t => {
  const site = watch()
  const outside = join(scratchFolder(), 'outside')
  writeFileSync(outside, 'query: outside')
  symlinkSync(outside, join(site.folder, 'soft.md'))
  linkSync(outside, join(site.folder, 'hard.md'))
  symlinkSync(outside, join(site.folder, 'trap.answer.md'))
  mkdirSync(join(site.folder, 'folder.md'))
  const long = 'я'.repeat(125)
  for (const name of ['trap', '-$(x) \n*', long, '.hidden', '~$lock'])
    site.drop(`${name}.md`, 'query: inside')
  site.drop('huge.md', 'x'.repeat(40_000))
  site.drop('binary.md', Buffer.from([1, 2, 3, 255]))
  await site.settle()
  await site.settle()

  t.strictSame(site.asked, ['inside', 'inside', 'inside'])
  t.equal(readFileSync(outside, 'utf8'), 'query: outside')
  t.match(site.answer('trap.answer.md'), /About inside/)
  t.match(site.answer('huge.answer.md'), /FILE_TOO_LARGE/)
  t.match(site.answer('binary.answer.md'), /Save it as plain text/)
  t.equal(readdirSync(site.folder).filter(name => name.endsWith('.answer.md')).length, 5)
})

t.test('an agent answers the folder that its profile names', async t => {
  const rig = await startGreenhouse(t)
  await rig.runtime.modules.start()
  await base(rig, 'publish_lesson', { lesson: lesson('tip', 'Mulch helps.') })
  const folder = join(rig.folder, 'requests')
  mkdirSync(folder)
  writeFileSync(join(folder, 'own.md'), '# Request\nto: base\nquery: mulch?')
  writeFileSync(join(folder, 'far.md'), '# Request\nquery: mulch?')
  await rig.runtime.modules.start()
  await rig.reload('extends: greenhouse\ngarden: { folder: requests }')
  await eventually('both answers', async () => {
    await rig.advance('2s')
    return readdirSync(folder).filter(name => name.endsWith('.answer.md')).length === 2
  })
  const read = name => readResponse(readFileSync(join(folder, `${name}.answer.md`), 'utf8'))
  t.match(
    [read('own'), read('far')],
    [{ answer: /Mulch helps/ }, { status: 'no-answer', answer: /no link to a hub/ }],
  )
})
