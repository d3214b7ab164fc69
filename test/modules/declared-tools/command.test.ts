import { existsSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { sandboxArguments } from '../../../src/modules/declared-tools/sandbox.ts'
import { eventually } from '../../support/namespaces.ts'
import { OWNER_KEY } from '../../support/rig.ts'
import { folderWith, startWithTools, toolsYaml } from './support.ts'

const PRINTS_ITS_ARGUMENTS = '#!/bin/sh\nprintf "%s\\n" "$@"'

/** An agent whose PATH has only this stand-in for bubblewrap, if any. The program leaves a mark if it ever runs. */
async function start(t, bwrap, more = {}) {
  const own = folderWith({ report: '#!/bin/sh\n: > "$0.ran"' })
  const tools = { report: { kind: 'command', program: join(own, 'report'), ...more } }
  const { PATH } = process.env
  process.env.PATH = folderWith(bwrap ? { bwrap } : {})
  t.teardown(() => void (process.env.PATH = PATH))
  return { tools, ran: () => existsSync(join(own, 'report.ran')), ...(await startWithTools(t, tools)) }
}

t.test('without bubblewrap a command is refused, and an alert gives the fix', async t => {
  const { rig, use, ran, tools } = await start(t, undefined)
  t.match(await use('report'), { error: 'TOOL_UNUSABLE', message: /sudo apt install bubblewrap/ })
  t.notOk(ran())
  await rig.reload(toolsYaml(tools))
  await eventually('an alert', () => rig.alerts().length > 0)
  t.match(rig.alerts(), [{ key: 'tools:unusable', message: /report: .*apt install bubblewrap/ }])
})

t.test('where bubblewrap does not work a command is refused, with its words and the fix', async t => {
  const { use, ran } = await start(
    t,
    '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1',
  )
  t.match(await use('report'), {
    error: 'TOOL_UNUSABLE',
    message: /No permissions.*user\.max_user_namespaces/,
  })
  t.notOk(ran())
})

t.test('a missing program, or a secret among its arguments, is refused', async t => {
  for (const [more, message] of [
    [{ program: join(folderWith({ plain: 'text' }), 'plain') }, /chmod \+x/],
    [{ args: [`--key=${OWNER_KEY}`] }, /given no secrets/],
  ]) {
    const { use } = await start(t, PRINTS_ITS_ARGUMENTS, more)
    t.match(await use('report'), { error: 'TOOL_UNUSABLE', message })
  }
})

t.test('a command cannot have the folder that bubblewrap is looked for in', async t => {
  const { rig, use, tools } = await start(t, PRINTS_ITS_ARGUMENTS)
  await rig.reload(toolsYaml({ report: { ...tools.report, folder: process.env.PATH, changes: true } }))
  t.match(await use('report'), { error: 'TOOL_UNUSABLE', message: /a folder on PATH/ })
})

t.test('each argument is one word, and none can become an option', async t => {
  const { use } = await start(t, PRINTS_ITS_ARGUMENTS, {
    args: ['--from={n}', '{word}', '{{print}}'],
    arguments: { word: { type: 'text' }, n: { type: 'integer', min: -9, max: 9, default: -5 } },
  })
  const word = 'a b; $(id) `id` * "q" --x'
  const words = (await use('report', { word })).text.trimEnd().split('\n')
  t.strictSame(words.slice(-4), ['/program/report', '--from=-5', word, '{print}'])
  for (const option of ['-r', '--output=x', ' -r', '+x', '@file'])
    t.has(await use('report', { word: option }), { error: 'BAD_REQUEST' }, option)
})

t.test('only the folder of a command that changes things is writable', async t => {
  const folder = folderWith()
  for (const [changes, expected] of [
    [false, []],
    [true, [`--bind\n${folder}\n/folder`]],
  ]) {
    const { text } = await (await start(t, PRINTS_ITS_ARGUMENTS, { folder, changes })).use('report')
    t.strictSame([...(text.match(/^--bind\n.*\n.*/gm) ?? [])], expected)
    t.match(text, /^--unshare-all$.*^--die-with-parent$.*^--clearenv$/ms)
  }
})

t.test('a data folder or a profile among the system files is covered', async t => {
  const hidden = [
    { path: '/usr/local/var/edge', isFolder: true },
    { path: '/usr/local/etc/edge.yaml', isFolder: false },
    { path: '/var/lib/edge', isFolder: true },
  ]
  const program = { path: '/usr/bin/wc', real: '/usr/bin/wc' }
  const line = sandboxArguments({ program, folder: undefined, writable: false, hidden }).join(' ')
  t.match(
    line,
    /--ro-bind-try \/usr .*--tmpfs \/usr\/local\/var\/edge .*--ro-bind \/dev\/null \/usr\/local\/etc\/edge.yaml/,
  )
  t.notMatch(line, '/var/lib/edge')
})
