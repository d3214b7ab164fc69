import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { folderWith, toolsYaml } from './support.ts'

const load = (yaml, env = {}) => loadAgentProfile(join(folderWith({ 'p.yaml': yaml }), 'p.yaml'), env)
const problemsOf = yaml =>
  load(yaml).then(
    () => [],
    error => error.problems.map(({ path, code }) => `${path} ${code}`),
  )

const http = { kind: 'http', url: 'http://127.0.0.1/' }
const file = { kind: 'file', folder: '/srv/notes' }
const command = { kind: 'command', program: '/usr/bin/wc' }
const x = { arguments: { x: { type: 'text' } } }
const taking = argument => ({ ...http, url: 'http://127.0.0.1/{x}', arguments: { x: argument } })

t.test('each mistake in a declaration is reported at its key', async t => {
  for (const [tool, expected] of [
    [{ kind: 'shell' }, 'kind BAD_CHOICE'],
    ...[
      'http://{x}/',
      'http://a.{x}/',
      'http://a{x}',
      'http://a:{x}/',
      'http://{x}@a/',
      'http:///{x}',
      '{x}://a/',
      'http://\\{x}',
      'file:///{x}',
    ].map(url => [{ ...http, ...x, url }, 'url BAD_URL']),
    [{ ...http, url: 'http://a/{city}' }, 'url UNKNOWN_ARGUMENT'],
    [{ ...http, ...x }, 'arguments.x BAD_ARGUMENT'],
    [{ ...http, ...x, headers: { Host: '{x}' } }, 'headers.host BAD_HEADER'],
    [{ ...http, headers: { 'X-A': 'a\nb' } }, 'headers.x-a BAD_HEADER'],
    [{ ...http, body: '{}' }, 'body BAD_BODY'],
    [{ ...http, method: 'POST', body: "{'a': 1}" }, 'body BAD_BODY'],
    [{ ...http, method: 'POST', body: { a: 1 } }, 'body BAD_BODY'],
    [{ ...http, byModel: 'confirm' }, 'byModel MISPLACED_KEY'],
    [{ ...http, callers: ['north'] }, 'callers[0] BAD_ID'],
    [{ ...http, timeout: '1h' }, 'timeout BAD_DURATION'],
    [taking({ type: 'integer', min: 1 }), 'arguments.x.max MISSING_KEY'],
    [taking({ type: 'number', min: 2, max: 1 }), 'arguments.x.min BAD_LIMIT'],
    [taking({ type: 'choice', choices: [] }), 'arguments.x.choices BAD_VALUE'],
    [taking({ type: 'choice', choices: ['a'], default: 'b' }), 'arguments.x.default BAD_VALUE'],
    [{ ...file, folder: '~/notes' }, 'folder BAD_PATH'],
    [{ ...file, file: '../a' }, 'file BAD_PATH'],
    [{ ...file, does: 'list', file: 'a' }, 'file MISPLACED_KEY'],
    [{ ...command, program: 'wc' }, 'program BAD_PATH'],
    [{ ...command, ...x, program: '/bin/sh', args: ['-c', '{x}'] }, 'program BAD_PROGRAM'],
    ...['-{x}', '--{x}', '-l{x}', '--{x}=1'].map(word => [
      { ...command, ...x, args: [word] },
      'args[0] BAD_ARGUMENT',
    ]),
    [{ ...command, changes: true }, 'changes MISSING_KEY'],
    [{ ...command, changes: true, folder: '/usr' }, 'program BAD_PROGRAM'],
  ])
    t.strictSame(
      await problemsOf(toolsYaml({ a: tool })),
      [`tools.a.${expected as string}`],
      JSON.stringify(tool),
    )
})

t.test('mistakes between tools are reported with those of the rest of the profile', async t => {
  const tools = {
    set_output: http,
    inner: { ...file, folder: '/srv/shed/notes' },
    outer: { ...command, folder: '/srv/shed', changes: true },
    slow: { ...http, timeout: 5 },
  }
  t.strictSame(await problemsOf(`devices: { fan: { driver: relay, gpio: 99 } }\n${toolsYaml(tools)}`), [
    'devices.fan.gpio BAD_PIN',
    'tools.set_output NAME_TAKEN',
    'tools.inner.folder BAD_PATH',
    'tools.slow.timeout BAD_DURATION',
  ])
})

t.test('a misspelt argument is one problem, with its line and the fix', async t => {
  const yaml = `tools:
  forecast:
    kind: http
    description: The forecast
    url: http://127.0.0.1/{cty}
    arguments: { city: { type: text } }`
  await t.rejects(load(yaml), {
    message:
      /^\S+p\.yaml:5:10: tools\.forecast\.url: There is no argument \{cty\}\. Did you mean "city"\? \[UNKNOWN_ARGUMENT\]$/,
  })
})

t.test('the shown profile has no header values', async t => {
  const { resolved } = await load(toolsYaml({ a: { ...http, headers: { 'X-Pass': 'open sesame' } } }))
  t.strictSame(resolved.tools.a.headers, { 'x-pass': '***' })
})

t.test('the examples in the manual load', async t => {
  const manual = readFileSync(new URL('../../../docs/reference/models.md', import.meta.url), 'utf8')
  const examples = [...manual.split('## Declared tools')[1].matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) =>
    load(yaml, { SHOP_TOKEN: 'abcd' }),
  )
  t.strictSame(
    (await Promise.all(examples)).flatMap(({ profile }) => Object.keys(profile.tools)),
    ['forecast', 'order_seeds', 'read_notes', 'add_to_diary', 'search_notes'],
  )
})
