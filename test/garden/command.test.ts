import { writeFileSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import t from 'tap'
import { eventually, startHub } from '../support/mesh.ts'
import { runCli } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'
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
