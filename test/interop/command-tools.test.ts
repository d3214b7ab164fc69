import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { folderWith, startServer, startWithTools, toolsYaml } from '../modules/declared-tools/support.ts'
import { startModelServer } from '../support/model-server.ts'
import { eventually, requireProgram } from '../support/namespaces.ts'
import { startAgent } from '../support/process.ts'

await requireProgram('bubblewrap', 'bwrap', '--version')

const word = { args: ['{word}'], arguments: { word: { type: 'text' } } }
const script = (body, more = {}) => ({
  kind: 'command',
  program: join(folderWith({ script: `#!/bin/bash\n${body}\n` }), 'script'),
  ...more,
})

/** A tool that starts a detached child and hangs, and a count of its processes on this machine. Both end by themselves. */
function lingering() {
  const mark = `linger-${randomUUID()}`
  const isMarked = pid => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(mark)
    } catch {
      return false
    }
  }
  const count = () => readdirSync('/proc').filter(name => /^\d+$/.test(name) && isMarked(name)).length
  return {
    tool: script(`trap '' TERM HUP\nsetsid bash -c 'exec -a ${mark} sleep 60' &\nexec -a ${mark} sleep 60`, {
      timeout: '50s',
    }),
    started: () => eventually('the program to start', () => count() === 2),
    ended: () => eventually('the program and its child to end', () => count() === 0),
  }
}

t.test('a program sees its own folder, and no other file of the owner or the agent', async t => {
  const folder = folderWith({ 'a.txt': 'inside\n' })
  const outside = join(folderWith({ 'a.txt': 'outside\n' }), 'a.txt')
  symlinkSync(outside, join(folder, 'link'))
  const { rig, use } = await startWithTools(t, {
    cat: { kind: 'command', program: '/usr/bin/cat', folder, ...word },
    ls: { kind: 'command', program: '/usr/bin/ls', ...word },
    env: script('printenv | cut -d= -f1 | sort'),
  })
  t.strictSame(await use('cat', { word: 'a.txt' }), { status: 0, text: 'inside\n' })
  for (const path of [outside, 'link', `..${outside}`, join(rig.folder, 'identity.json'), rig.profileFile]) {
    t.ok(existsSync(path.startsWith('/') ? path : outside))
    t.match(await use('cat', { word: path }), { error: 'COMMAND_FAILED', message: /No such file/ }, path)
  }
  const listed = async path => (await use('ls', { word: path })).text.trim().split('\n')
  t.strictSame(
    (await listed('/')).filter(name => !name.startsWith('lib')),
    ['bin', 'dev', 'etc', 'sbin', 'tmp', 'usr'],
  )
  t.strictSame(await listed('/dev'), ['null', 'urandom', 'zero'])
  t.strictSame((await use('env')).text.trim().split('\n'), ['HOME', 'LANG', 'PATH', 'PWD', 'SHLVL', '_'])
})

t.test('a program changes its folder only if it is declared to', async t => {
  const folder = folderWith()
  const touch = { kind: 'command', program: '/usr/bin/touch', folder, ...word }
  const { use } = await startWithTools(t, { looks: touch, changes: { ...touch, changes: true } })
  t.match(await use('looks', { word: 'a' }), { message: /Read-only file system/ })
  t.match(await use('changes', { word: '../b' }), { message: /Read-only file system/ })
  t.has(await use('changes', { word: 'c' }), { status: 0 })
  t.strictSame(readdirSync(folder), ['c'])
})

t.test("a program cannot reach a server on the machine's loopback", async t => {
  const server = await startServer(t)
  const { use } = await startWithTools(t, {
    direct: { kind: 'http', url: server.url },
    sandboxed: script(`printf 'GET / HTTP/1.0\\r\\n\\r\\n' > /dev/tcp/127.0.0.1/${new URL(server.url).port}`),
  })
  t.match(await use('sandboxed'), { error: 'COMMAND_FAILED', message: /Connection refused/ })
  t.has(await use('direct'), { status: 200 })
  t.equal(server.requests.length, 1)
})

t.test("arguments arrive as typed, and the system's programs run under their own names", async t => {
  const { use } = await startWithTools(t, {
    echo: script('printf "%s:%s" "$#" "$1"', word),
    awk: { kind: 'command', program: '/usr/bin/awk', args: ['BEGIN { print 6 * 7 }'] },
    none: script('echo nothing found >&2; exit 1', { success: [0, 1] }),
  })
  t.has(await use('echo', { word: 'a b; $(echo c) * я' }), { text: '1:a b; $(echo c) * я' })
  t.has(await use('awk'), { text: '42\n' })
  t.strictSame(await use('none'), { status: 1, text: '', errors: 'nothing found' })
})

t.test('output, memory and scratch space are limited', async t => {
  const { use } = await startWithTools(t, {
    flood: script('head -c 10M /dev/zero'),
    memory: script('dd if=/dev/zero of=/dev/null bs=300M count=1'),
    scratch: script('head -c 20M /dev/zero > /tmp/big'),
  })
  t.has(await use('flood'), { error: 'REPLY_TOO_LARGE' })
  t.match(await use('memory'), { message: /memory exhausted/ })
  t.match(await use('scratch'), { message: /No space left/ })
})

for (const [when, end] of Object.entries({
  'its time is up': rig => rig.advance('50s'),
  'the agent stops': rig => rig.stop(),
})) {
  t.test(`a program and its children end when ${when}`, async t => {
    const { tool, started, ended } = lingering()
    const { rig, use } = await startWithTools(t, { tool })
    const result = use('tool')
    await started()
    await end(rig)
    t.has(await result, { error: 'TIMEOUT' })
    await t.resolves(ended())
  })
}

t.test('a program and its children end when the agent is killed', async t => {
  const { tool, started, ended } = lingering()
  const model = await startModelServer(t)
  model.script({ call: ['tool', {}] })
  const profile = `llm: [${JSON.stringify(model.provider())}]\n${toolsYaml({ tool })}`
  const agent = await startAgent(t, join(folderWith({ 'p.yaml': profile }), 'p.yaml'))
  const envelope = {
    requestId: 'r',
    sender: 'test',
    intent: 'ask',
    payload: { message: 'tell me about the moon' },
  }
  agent.api('POST', '/api/mesh/intent', envelope).catch(() => {})
  await started()
  await agent.kill()
  await t.resolves(ended())
})
