import { once } from 'node:events'
import {
  chmodSync,
  linkSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { createServer } from 'node:net'
import { dirname, join } from 'node:path'
import t from 'tap'
import { packagePath } from '../../../src/base/package.ts'
import { inFolder, stepsTo, withFile } from '../../../src/modules/declared-tools/confined.ts'
import { eventually } from '../../support/namespaces.ts'
import { OWNER_KEY } from '../../support/rig.ts'
import { folderWith, startWithTools, toolsYaml } from './support.ts'

const toolsFor = (folder, more = {}) =>
  Object.fromEntries(
    ['read', 'list', 'write', 'append'].map(does => [does, { kind: 'file', does, folder, ...more }]),
  )

async function start(t, files = {}, more = {}) {
  const folder = folderWith(files)
  const at = name => join(folder, name)
  return {
    folder,
    at,
    saved: name => readFileSync(at(name), 'utf8'),
    ...(await startWithTools(t, toolsFor(folder, more))),
  }
}

t.test('reads text as people save it, and nothing that is not text', async t => {
  const files = {
    'notepad.txt': '\ufeffполить розы\r\n',
    'unicode.txt': Buffer.from('\ufeffполить розы\r\n', 'utf16le'),
    'старые/plain.txt': 'полить розы\n',
  }
  const { use } = await start(t, {
    ...files,
    'ansi.txt': Buffer.from('efeeebe8f2fc20f0eee7fb0d0a', 'hex'),
    'a.png': Buffer.from('89504e470d0a1a0a00', 'hex'),
    'keys.txt': `key: ${OWNER_KEY}\n`,
  })
  for (const path of Object.keys(files))
    t.strictSame(await use('read', { path }), { lines: 1, text: 'полить розы\n' })
  t.match(await use('read', { path: 'ansi.txt' }), {
    error: 'BAD_ENCODING',
    message: /^The file .*Windows-1251/,
  })
  t.match(await use('read', { path: 'a.png' }), {
    error: 'FILE_NOT_TEXT',
    message: /^The file is not plain text/,
  })
  t.has(await use('read', { path: 'none.txt' }), { error: 'FILE_NOT_FOUND' })
  t.has(await use('read', { path: 'keys.txt' }), { text: 'key: ***\n' })
})

t.test('a long file comes in pages that add up to it', async t => {
  const whole = Array.from({ length: 1500 }, (_, n) => `line ${n}\n`).join('')
  const { use } = await start(t, { 'log.txt': whole })
  const pages = [await use('read', { path: 'log.txt' })]
  while (pages.at(-1).nextLine)
    pages.push(await use('read', { path: 'log.txt', line: pages.at(-1).nextLine }))
  t.equal(pages.length, 4)
  t.equal(pages.map(page => page.text).join(''), whole)
})

t.test('lists what it can reach', async t => {
  const many = Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`many/${n}.txt`, '']))
  const { use } = await start(t, { 'b.txt': 'abc', '.env': 'x', 'a/c.txt': '', ...many })
  const names = async input => (await use('list', input)).entries.map(({ name }) => name)
  t.strictSame(await names({}), ['a/', 'b.txt', 'many/'])
  t.strictSame(await names({ path: 'a/' }), ['c.txt'])
  const long = await use('list', { path: 'many' })
  t.ok(long.truncated && JSON.stringify(long).length < 6000)
  t.has(await use('write', { path: 'many/more.txt', text: 'x' }), { error: 'TOO_MANY' })
})

t.test('writes whole files, and appends lines in the style of the file', async t => {
  const utf16 = Buffer.from('\ufeffa\n', 'utf16le')
  const { use, at, saved, folder } = await start(t, {
    'a.txt': 'old',
    'dos.txt': 'a\r\nb',
    'wide.txt': utf16,
  })
  chmodSync(at('a.txt'), 0o600)
  t.strictSame(await use('write', { path: 'a.txt', text: 'новый' }), { saved: 'a.txt' })
  t.strictSame([saved('a.txt'), statSync(at('a.txt')).mode & 0o777], ['новый\n', 0o600])
  await use('append', { path: 'dos.txt', text: 'c' })
  t.equal(saved('dos.txt'), 'a\r\nb\r\nc\r\n')
  await use('append', { path: 'new.csv', text: 'frost,-3.5' })
  for (const text of ['a,=1+1', '"@SUM(A1)"', 'a;-1+cmd|x'])
    t.has(await use('append', { path: 'new.csv', text }), { error: 'BAD_REQUEST' })
  t.equal(saved('new.csv'), 'frost,-3.5\n')
  t.has(await use('append', { path: 'wide.txt', text: 'b' }), { error: 'BAD_ENCODING' })
  chmodSync(at('a.txt'), 0o400)
  t.has(await use('write', { path: 'a.txt', text: 'b' }), { error: 'FILE_UNUSABLE' })
  t.strictSame(readdirSync(folder).sort(), ['a.txt', 'dos.txt', 'new.csv', 'wide.txt'])
})

t.test('no file is read or grown past maxBytes', async t => {
  const { use, saved } = await start(
    t,
    { 'big.txt': 'x'.repeat(11), 'a.txt': '12345678\n' },
    { maxBytes: 10 },
  )
  t.has(await use('read', { path: 'big.txt' }), { error: 'FILE_TOO_LARGE' })
  t.has(await use('write', { path: 'a.txt', text: 'шесть!' }), { error: 'FILE_TOO_LARGE' })
  t.has(await use('append', { path: 'a.txt', text: 'x' }), { error: 'FILE_TOO_LARGE' })
  t.equal(saved('a.txt'), '12345678\n')
})

t.test('a tool for one file takes no path', async t => {
  const folder = folderWith({ 'diary.txt': 'mine\n', 'other.txt': '' })
  const { use } = await startWithTools(t, { diary: { kind: 'file', folder, file: 'diary.txt' } })
  t.has(await use('diary'), { text: 'mine\n' })
  t.has(await use('diary', { path: 'other.txt' }), { error: 'BAD_REQUEST' })
})

t.test('no path or link leads out of the folder, or to a special file', async t => {
  const outside = folderWith({ 'a.txt': 'outside', 'b.txt': 'outside' })
  const { use, at } = await start(t, { 'in/a.txt': 'inside', '.env': 'hidden' })
  symlinkSync(join(outside, 'a.txt'), at('link'))
  symlinkSync(join(outside, 'new.txt'), at('dangling'))
  symlinkSync(outside, at('door'))
  symlinkSync('.env', at('env'))
  symlinkSync('loop', at('loop'))
  linkSync(join(outside, 'b.txt'), at('hard'))
  const socket = createServer().listen(at('s'))
  t.teardown(() => socket.close())
  await once(socket, 'listening')
  const refusals = {
    BAD_PATH: [
      join(outside, 'a.txt'),
      `../${outside.split('/').at(-1)}/a.txt`,
      'in/../../x',
      '..\\x',
      '.env',
      'a\0b',
      '',
    ],
    NOT_A_FILE: ['link', 'dangling', 'env', 'loop', 'hard', 's', 'in'],
    FILE_UNUSABLE: ['door/a.txt', 'door/new.txt'],
  }
  for (const [error, paths] of Object.entries(refusals)) {
    for (const path of paths) {
      const results = [
        await use('read', { path }),
        await use('write', { path, text: 'x' }),
        await use('append', { path, text: 'x' }),
      ]
      t.has(results, [{ error }, { error }, { error }], JSON.stringify(path))
    }
  }
  t.has(
    [await use('list', { path: 'door' }), await use('list', { path: '..' })],
    [{ error: 'FILE_UNUSABLE' }, { error: 'BAD_PATH' }],
  )
  t.strictSame(
    readdirSync(outside).map(name => readFileSync(join(outside, name), 'utf8')),
    ['outside', 'outside'],
  )
  symlinkSync('in/a.txt', at('latest'))
  t.has(await use('read', { path: 'latest' }), { text: 'inside' }, 'a link that stays inside works')
})

t.test('a link swapped in after the path was checked leads nowhere', async t => {
  const outside = folderWith({ 'a.txt': 'outside' })
  const readWithSwap = async moment => {
    const root = folderWith({ 'in/a.txt': 'inside' })
    const swapAt = now => {
      if (now !== moment) return
      renameSync(join(root, 'in'), join(root, 'moved'))
      symlinkSync(outside, join(root, 'in'))
    }
    const [step, name] = await stepsTo(root, 'in/a.txt')
    swapAt('checked')
    return inFolder(root, [step], folder => {
      swapAt('opened')
      return withFile(join(folder.path, name), 0, file => file.readFile('utf8'))
    }).catch(error => error.code)
  }
  t.match(await readWithSwap('checked'), /^(ENOTDIR|ELOOP)$/)
  t.match(await readWithSwap('opened'), /^(inside|ELOOP)$/)
})

t.test(
  'a folder that overlaps the data folder, the profile or the code is refused, and the owner told',
  async t => {
    const data = folderWith({ 'inner/a.txt': '' })
    const { rig, use } = await startWithTools(t, {}, { folder: data })
    const alias = join(folderWith(), 'alias')
    symlinkSync(data, alias)
    const reload = folder => rig.reload(toolsYaml({ list: { kind: 'file', does: 'list', folder } }))
    for (const [folder, message] of [
      [data, /overlaps the data folder/],
      [join(data, 'inner'), /overlaps the data folder/],
      [alias, /overlaps the data folder/],
      [dirname(data), /overlaps the profile/],
      [dirname(rig.profileFile), /overlaps the profile/],
      [packagePath('src'), /overlaps the agent's code/],
      [join(data, 'none'), /Create it/],
    ]) {
      await reload(folder)
      t.match(await use('list'), { error: 'TOOL_UNUSABLE', message })
    }
    await eventually('the alert', () => /list: .*Create it/.test(rig.alerts()[0]?.message))
    await reload(folderWith())
    await eventually('the alert to end', () => rig.alerts().length === 0)
  },
)

t.test('a folder that holds a link to the profile is refused', async t => {
  const folder = folderWith()
  const parent = join(folderWith(), 'parent.yaml')
  writeFileSync(parent, 'agent: { name: North }')
  symlinkSync(parent, join(folder, 'parent.yaml'))
  const { rig, use } = await startWithTools(t, {})
  await rig.reload(`extends: ${join(folder, 'parent.yaml')}\n${toolsYaml(toolsFor(folder))}`)
  t.match(await use('list'), { error: 'TOOL_UNUSABLE', message: /overlaps the profile/ })
})
