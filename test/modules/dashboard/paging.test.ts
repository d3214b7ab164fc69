/** Every long list leads to its last entry. */
import t from 'tap'
import { eventually, GREENHOUSE, startAgent, startHub } from '../../support/mesh.ts'

const hub = await startHub(t)
const agent = await startAgent(t, 'north', GREENHOUSE, {
  hub,
  with: { access: { hubs: { all: { logs: true } } } },
})
await startAgent(t, 'south', GREENHOUSE, { hub })

async function walk(node, path: string, list: string, betweenPages = async () => {}) {
  const pages = []
  for (let next = node.url + path; next; await betweenPages()) {
    const page = await node.get(next.replace(node.url, ''))
    pages.push(page[list])
    next = page.next
  }
  return pages
}

for (let n = 1; n <= 7; n++) {
  await agent.api('POST', '/api/facts', { text: `Tomato bed ${n}` })
  await agent.ask(n % 2 ? 'turn on the fan' : 'turn off the fan')
  const { notices } = agent.runtime.records
  notices.raise({ key: `test:${n}`, severity: 'warning', message: `Trouble ${n}` })
  notices.resolve(`test:${n}`)
  const lesson = `---\nid: l${n}\nvisibility: hub\nsafe_to_import: yes\n---\n# Mulch ${n}\nMulch bed ${n}.`
  await agent.api('POST', '/api/base/publish_lesson', { lesson })
}
await eventually('the copy on the hub', async () => {
  const [{ past }, { lessons }] = await Promise.all([
    hub.get('/api/fleet/north/alerts'),
    hub.get('/api/lessons'),
  ])
  return past?.length >= 7 && lessons.length === 7 && (await hub.get('/api/fleet/south')).online
})
for (let n = 1; n <= 7; n++)
  await hub.api('POST', '/api/hub/propose_import', { agent_id: 'south', skill_id: `north/l${n}` })

const LISTS = [
  [agent, '/api/facts?', 'facts', 'id'],
  [agent, '/api/facts?query=tomato&', 'facts', 'id'],
  [agent, '/api/actions?output=fan&', 'actions', 'traceId'],
  [agent, '/api/alerts?', 'past', 'id'],
  [agent, '/api/conversations?', 'turns', 'said'],
  [agent, '/api/audit?', 'entries', 'traceId'],
  [hub, '/api/fleet/north/actions?', 'actions', 'traceId'],
  [hub, '/api/fleet/north/alerts?', 'past', 'id'],
  [hub, '/api/lessons?', 'lessons', 'id'],
  [hub, '/api/lessons?query=mulch&', 'lessons', 'id'],
  [hub, '/api/traces?', 'traces', 'traceId'],
  [hub, '/api/proposals?', 'proposals', 'skillId'],
] as const

for (const [node, path, list, key] of LISTS) {
  await t.test(`the pages of ${path} make up the whole list`, async t => {
    const whole = await node.get(`${path}limit=100`)
    const pages = await walk(node, `${path}limit=3`, list)
    t.ok(whole[list].length >= 7)
    t.equal(whole.next, null)
    t.equal(pages.length, Math.ceil(whole[list].length / 3))
    t.strictSame(
      pages.flat().map(it => it[key]),
      whole[list].map(it => it[key]),
    )
  })
}

await t.test('a list that ends with a full page has no next', async t => {
  t.equal((await agent.get('/api/facts?limit=7')).next, null)
})

await t.test('entries that come and go between pages shift nothing', async t => {
  const before = (await agent.get('/api/facts')).facts.map(({ id }) => id)
  const seen = [...before]
  const pages = await walk(agent, '/api/facts?limit=3', 'facts', async () => {
    await agent.api('DELETE', `/api/facts/${seen.shift()}`)
    await agent.api('DELETE', `/api/facts/${seen.shift()}`)
    await agent.api('POST', '/api/facts', { text: `Newer ${seen.length}` })
  })
  t.strictSame(
    pages.flat().map(({ id }) => id),
    before,
  )
})

await t.test('a place that no page gave is refused', async t => {
  t.match(await agent.get('/api/actions?after=last'), {
    error: { code: 'BAD_REQUEST', message: 'after: Take it from' },
  })
})
