import { writeFileSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import t from 'tap'
import { readRequest, writeResponse } from '../../../src/modules/garden/protocol/proxy-markdown.ts'
import { noAnswer } from '../../../src/modules/garden/protocol/proxy.ts'
import { eventually, startHub } from '../../support/mesh.ts'
import { runCli } from '../../support/process.ts'
import { scratchFolder } from '../../support/storage.ts'
import { join, viaHub } from './support.ts'

const garden = (node, ...args) =>
  runCli(['garden', ...args, '--url', node.url], { env: { HERCULES_API_KEY: node.ownerKey } })

t.test('the command line publishes a file from Windows, searches, and asks', async t => {
  const hub = await startHub(t)
  const north = await join(t, hub, 'north')
  const file = joinPath(scratchFolder(), 'lesson.md')
  writeFileSync(
    file,
    '\ufeff---\r\nID: dawn\r\nTopic: полив\r\nVisibility: Hub\r\n---\r\nПоливайте утром.\r\n',
    'utf16le',
  )
  t.match(await garden(north, 'publish-lesson', file), {
    status: 0,
    stdout: /skill_id: north\/dawn\n[^]*shared: true/,
  })
  await eventually('the hub to have it', async () => (await viaHub(hub, 'search_lessons')).lessons.length > 0)

  const [found, refused, listed, unsure, short] = await Promise.all([
    garden(hub, 'search', 'утро', '--topic', 'полива', '--limit', '1', '--json'),
    garden(hub, 'proxy_query', 'when?', '--target', 'north', '--mode', 'ask-agent'),
    runCli(['garden']),
    garden(north, 'publish'),
    garden(hub, 'propose-import', 'north'),
  ])
  t.match(JSON.parse(found.stdout), { lessons: [{ excerpt: 'Поливайте утром.' }] })
  t.match(refused, { status: 1, stdout: /status: refused/ })
  t.match(listed.stdout, /record-accepted-import SOURCE TARGET SKILL/)
  t.match(unsure, { status: 2, stderr: /publish-lesson or publish-skill/ })
  t.match(short, { status: 2, stderr: /propose-import AGENT_ID SKILL_ID/ })
})

t.test('with no agent, it writes a request file and reads the answer to one', async t => {
  const refusal = noAnswer('north', 'refused', 'Not: that #mode')
  const file = joinPath(scratchFolder(), 'pump.answer.md')
  writeFileSync(file, writeResponse(refusal))
  const [written, read] = await Promise.all([
    runCli(['garden', 'write-request', 'Pump #2: why?', '--target', 'north,east', '--mode', 'Ask Base']),
    runCli(['garden', 'read-response', file, '--json']),
  ])
  t.strictSame(readRequest(written.stdout), {
    target: ['north', 'east'],
    mode: 'ask-base',
    query: 'Pump #2: why?',
  })
  t.strictSame([read.status, JSON.parse(read.stdout)], [1, refusal])
})
