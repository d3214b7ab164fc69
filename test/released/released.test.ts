/** Today's code opens what each release wrote. See "Released formats" in docs/guides/change-the-code.md. */
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { VERSION } from '../../src/base/package.ts'
import { eventually } from '../support/mesh.ts'
import { answersOf, migrationDigests, open, RELEASES, rowCounts, unpacked } from './folders.ts'
import { botOf } from '../support/parts.ts'

const versions = readdirSync(RELEASES).filter(name => /^\d/.test(name))

t.ok(versions.includes(VERSION), `${VERSION} has its files, which test/released/write.ts makes`)

for (const version of versions) {
  const kept = join(RELEASES, version)
  const read = name => JSON.parse(readFileSync(join(kept, name), 'utf8'))
  const release = read('release.json')

  for (const role of ['agent', 'hub']) {
    t.test(`${version}: the ${role}'s migrations are unchanged, and later ones lose no row`, async t => {
      const today = migrationDigests(role)
      for (const [service, digests] of Object.entries(release.migrations[role]))
        t.strictSame(today[service]?.slice(0, digests.length), digests, service)
      const { before, after } = rowCounts(role, join(unpacked(kept), role))
      t.strictSame(
        Object.keys(before).filter(table => after[table] < before[table]),
        [],
      )
    })

    for (const source of ['folder', 'backup']) {
      t.test(`${version}: the ${role}'s ${source} opens whole`, async t => {
        const node = await open(t, unpacked(kept), { role, source, at: release.endedAt })
        const answers = read(`${role}-${source}-answers.json`)
        const today = await answersOf(node, Object.keys(answers))
        // A later release may add fields.
        for (const [request, answer] of Object.entries(answers)) t.hasStrict(today[request], answer, request)
        t.strictSame(
          node.logged.filter(({ level }) => level === 'error'),
          [],
        )
        await stillLetsIn(t, node, release.keys[role])
        if (role === 'agent') await stillKnows(t, node, release)
        await sendsWhatWaited(t, node)
      })
    }
  }
}

async function stillLetsIn(t, node, { named, session }) {
  const statusWith = async key =>
    (await node.api('GET', '/api/approvals', undefined, { authorization: `Bearer ${key}` })).status
  t.strictSame(
    [await statusWith(session), await statusWith(named), await statusWith(`${named}0`)],
    [200, 403, 401],
    "the owner's session and a named key are known",
  )
  botOf(node.runtime).start()
  t.has((await node.api('GET', '/api/telegram')).body, { chats: [{ id: 101 }] }, 'the chat is paired')
}

async function stillKnows(t, rig, { repeated }) {
  const { turns } = await rig.get('/api/conversations')
  t.equal((await rig.api('POST', '/api/mesh/intent', repeated)).body.status, 'ok')
  t.strictSame((await rig.get('/api/conversations')).turns, turns, 'a repeated request is not run again')
  await rig.ask('pamper the ferns for 15 seconds')
  t.ok(rig.isOn('mister'), 'the learned skill runs with no model')
  await rig.advance('11m')
  const { action } = (await rig.put('pump', { on: true, for: '60s' })).body
  t.has(action, { grantedMs: 40_000, limitedBy: 'DAILY_LIMIT' }, "the pump's earlier minute counts")
}

async function sendsWhatWaited(t, { webhook, clock, runtime }) {
  const waiting = () =>
    runtime.records.outbox.status().find(it => it.destination.startsWith('webhook')).waiting
  const owed = waiting()
  webhook.status = 200
  await eventually(
    'the webhook to get what waited',
    async () => {
      await clock.advance('1s')
      return waiting() === 0
    },
    120_000,
  )
  t.ok(owed > 0 && webhook.received.length >= owed, 'alerts that waited are sent')
}
