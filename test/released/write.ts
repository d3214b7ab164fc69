/** Writes test/fixtures/released/VERSION, for the version in package.json: node --import=tsx test/released/write.ts */
import assert from 'node:assert/strict'
import { cpSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { VERSION } from '../../src/base/package.ts'
import { scratchFolder } from '../support/storage.ts'
import { answersOf, migrationDigests, open, pack, RELEASES, unfilledTables, unpacked } from './folders.ts'
import { tell } from './story.ts'

const gets = (paths: string) => paths.split(/\s+/).map(path => `GET /api/${path}`)

function requestsOf(role, endedAt) {
  const both = gets('storage keys peers approvals audit?limit=20')
  const history = `history/soil?from=2000-01-01&to=${endedAt}`
  if (role === 'hub') {
    return [
      ...both,
      ...gets(
        `fleet fleet/north fleet/south fleet/north/alerts fleet/north/actions fleet/north/${history} lessons`,
      ),
      ...['list_agents', 'list_imports'].map(method => `POST /api/hub/${method} {}`),
      'POST /api/hub/search_lessons {"query":"watering"}',
    ]
  }
  return [
    ...both,
    ...gets(`alerts actions facts conversations rules proposed-rules sync learning reflection ${history}`),
    ...gets(
      `history/air.temperature/chart?from=${new Date(Date.parse(endedAt) - 864e5).toISOString()}&to=${endedAt}&points=6`,
    ),
    ...gets('skills skills/frost skills/frost/export'),
    ...['list_lessons', 'list_proposals'].map(method => `POST /api/base/${method} {}`),
    'POST /api/base/list_lessons {"query":"полив"}',
  ]
}

assert(
  !existsSync(join(RELEASES, VERSION)),
  `${VERSION} has its files. Raise the version, or delete them if it was never released.`,
)
const teardowns = []
const t = { teardown: step => teardowns.unshift(step) }
const [written, draft] = [scratchFolder(), scratchFolder()]
try {
  const told = await tell(t, written)
  pack(written, draft)
  const save = (name, value) => writeFileSync(join(draft, name), `${JSON.stringify(value, undefined, 1)}\n`)
  const unfilled = role => unfilledTables(role, join(unpacked(draft), role)).map(name => `${role}: ${name}`)
  const missed = ['agent', 'hub'].flatMap(unfilled)
  assert(missed.length === 0, `Have test/released/story.ts fill these tables: ${missed.join(', ')}`)
  save('release.json', {
    ...told,
    migrations: { agent: migrationDigests('agent'), hub: migrationDigests('hub') },
  })
  for (const role of ['agent', 'hub']) {
    for (const source of ['folder', 'backup']) {
      const node = await open(t, unpacked(draft), { role, source, at: told.endedAt })
      save(`${role}-${source}-answers.json`, await answersOf(node, requestsOf(role, told.endedAt)))
    }
  }
  cpSync(draft, join(RELEASES, VERSION), { recursive: true })
  console.log(`Wrote ${join(RELEASES, VERSION)}`)
} finally {
  for (const step of teardowns) await step()
}
