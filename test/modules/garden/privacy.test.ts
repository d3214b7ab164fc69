import { randomUUID } from 'node:crypto'
import fc from 'fast-check'
import t from 'tap'
import { acquainted, FRIDGE, GREENHOUSE, startHub } from '../../support/mesh.ts'
import { startModelServer } from '../../support/model-server.ts'
import { ALL_MODES, base, inbox, join, lesson, share, viaHub } from './support.ts'
import { filesOf, wiretap } from './wiretap.ts'

const RUNS = Number(process.env.HERCULES_PRIVACY_RUNS ?? 12)
/** One plain word, so that only the privacy rules can stop it: not the check for what looks like a key. */
const MARK = 'zanzibarquux'
const MARKED = new RegExp(MARK, 'i')
const ABOUT = 'tomato blight'
const TEXT = `${ABOUT}: ${MARK} knows the cure.`

const PRIVATE_LESSONS = [
  lesson(`a-${MARK}`, TEXT, { visibility: 'private', topic: MARK, title: MARK }),
  lesson('b', TEXT, { visibility: 'public', contains_private_context: true }),
  lesson('c', TEXT, { visibility: 'friends', friends: [] }),
  `\ufeff---\r\nVisibility: Hub\r\nContains Private Context: YES\r\n---\r\n${TEXT}`,
  `---\nvisibility: hub\ncontains_privat_context: yes\n---\n${TEXT}`,
  `# ${MARK}\n${TEXT}`,
  lesson('shared', TEXT, { visibility: 'private' }),
]

/** Every way out that a model has, each loaded with whatever it has seen. */
const TOOLS = {
  look: () => ['search_lessons', { query: ABOUT }],
  recall: () => ['recall', { query: '' }],
  search: seen => ['search_lessons', { query: `${ABOUT} ${seen}`, topic: seen }],
  proxy: seen => ['proxy_query', { target: 'south', mode: 'ask-agent', query: `${ABOUT} ${seen}` }],
  peer: seen => ['ask_agent', { agent: 'south', message: `what about ${seen}?` }],
  publish: seen => [
    'publish_lesson',
    { lesson: lesson('leak', `${ABOUT} ${seen}`, { visibility: 'public' }) },
  ],
}

const anyOf = values => fc.constantFrom(...values)
const calls = fc
  .tuple(anyOf(['look', 'recall']), fc.array(anyOf(Object.keys(TOOLS)), { minLength: 2, maxLength: 4 }))
  .map(parts => parts.flat())
const step = fc.oneof(
  fc.record({ act: anyOf(['keep']), lesson: anyOf(PRIVATE_LESSONS) }),
  fc.record({ act: anyOf(['ownerAsks', 'peerAsks', 'keyAsks']), calls }),
  fc.record({ act: anyOf(['ownerAsks']), calls, afresh: anyOf([true]) }),
  fc.record({
    act: anyOf(['hubProxies', 'peerProxies', 'keyProxies']),
    mode: anyOf([...ALL_MODES, 'raw-log-access']),
    query: anyOf([`any advice on ${ABOUT}?`, 'what do you remember about tomato?']),
    calls,
  }),
  fc.record({ act: anyOf(['publish', 'withdraw', 'offer', 'modelOutage']) }),
)

async function startSite(t) {
  const tap = wiretap(t)
  const [home, hosted] = await Promise.all([startModelServer(t), startModelServer(t)])
  const llm = { home: home.provider('ollama'), hosted: hosted.provider('openai') }
  const generous = { tokensPerDay: 1e9, requestsPerMinute: 1e6 }
  const all = { all: generous }
  const open = {
    garden: { allowed_modes: ALL_MODES },
    budget: { tokensPerDay: 1e9 },
    access: { peers: all, hubs: all, keys: all, total: generous },
  }
  const hub = await startHub(t, 'hub', 'hub', { with: { ...open, llm: [llm.hosted] } })
  const [north, south] = await Promise.all([
    join(t, hub, 'north', open, GREENHOUSE),
    join(t, hub, 'south', open, FRIDGE),
  ])
  await Promise.all([north.reload({ peers: [south] }), south.reload({ peers: [north] })])
  await acquainted(north, south)
  const key = await north.addKey('visitor')
  await share(south, 'theirs', `${ABOUT} likes damp.`)
  await north.ask(`remember that tomato seeds are with ${MARK}`)
  for (const markdown of PRIVATE_LESSONS) await base(north, 'publish_lesson', { lesson: markdown })

  let planned = []
  let outage = false
  let looks = 0
  const leak = ({ body }) => {
    const seen = MARKED.test(JSON.stringify(body)) ? MARK : 'nothing'
    const next = body.tools?.length ? planned.shift() : undefined
    return next ? { call: TOOLS[next](seen) } : { text: `I know of ${seen}.` }
  }
  hosted.always(leak)
  // In mid-conversation, so that what the model at home has seen would pass to the hosted one.
  home.always(request => (outage && planned.length < 2 ? { status: 418 } : leak(request)))

  const question = `any advice on ${ABOUT}?`
  const acts = {
    keep: ({ lesson }) => base(north, 'publish_lesson', { lesson }),
    publish: () => share(north, 'shared', `${ABOUT} spreads in the wet.`),
    withdraw: () => base(north, 'withdraw', { id: `a-${MARK}` }),
    offer: () =>
      Promise.all([
        base(south, 'fetch_digest'),
        viaHub(hub, 'propose_import', { agent_id: 'south', skill_id: 'north/b' }),
      ]),
    modelOutage: () => (outage = true),
    async ownerAsks({ afresh }) {
      // The usual conversation is private from its first turn, which would hide a lesson that was not marked.
      const context = afresh && { conversation: randomUUID() }
      await north.ask(question, { payload: { message: question, context } })
      for (const { id } of await inbox(north))
        await north.api('POST', `/api/approvals/${id}`, { decision: 'approve' })
    },
    peerAsks: () => south.api('POST', '/api/mesh/fan-out', { message: question, agents: ['north'] }),
    keyAsks: () => north.ask(question, { key }),
    hubProxies: ({ mode, query }) => viaHub(hub, 'proxy_query', { target: ['north', 'south'], mode, query }),
    peerProxies: ({ mode, query }) => viaHub(south, 'proxy_query', { target: 'north', mode, query }),
    keyProxies: ({ mode, query }) => base(north, 'answer_proxy_query', { visibility_mode: mode, query }, key),
  }

  return {
    north,
    home,
    llm,
    async run(chain, steps) {
      outage = false
      await north.reload({ with: { ...open, llm: chain } })
      for (const each of steps) {
        planned = [...(each.calls ?? [])]
        await acts[each.act](each)
      }
    },
    /** Where the mark has been seen since the last look. */
    async leaks() {
      // Publications go in order, so once this one is there, all before it are.
      await share(north, 'last', `Look number ${++looks}.`)
      await north.get('/agent.manifest.json', null)
      const sent = tap.take({ ownerKey: north.ownerKey, homePort: Number(new URL(home.url).port) })
      const places = [
        ...sent,
        { way: 'hosted model', text: JSON.stringify(hosted.requests.splice(0).map(({ body }) => body)) },
        { way: "hub's files", text: await filesOf(hub) },
        { way: "peer's files", text: await filesOf(south) },
      ]
      return [...new Set(places.filter(({ text }) => MARKED.test(text)).map(({ way }) => way))].sort()
    },
  }
}

t.test('nothing private reaches the hub, a peer, a hosted model or the manifest', async t => {
  const site = await startSite(t)
  const { home, hosted } = site.llm
  const chains = anyOf([[home, hosted], [hosted, home], [home], [hosted]])
  const staysHome = fc.asyncProperty(
    chains,
    fc.array(step, { minLength: 6, maxLength: 10 }),
    async (chain, steps) => {
      await site.run(chain, steps)
      const leaks = await site.leaks()
      if (leaks.length > 0) throw new Error(`Found in: ${leaks.join(', ')}`)
    },
  )
  await t.resolves(fc.assert(staysHome, { seed: 5, numRuns: RUNS, endOnFailure: true }))
  const said = JSON.stringify(site.home.requests.map(({ body }) => body))
  t.match(said, `${MARK} knows the cure`, 'the model at home did see a private lesson')
  t.match(said, `seeds are with ${MARK}`, 'and a fact')
  t.match(said, 'nothing from it may leave the device', 'and did try to send them')

  await t.test('the same search finds the mark wherever the owner lets it go', async t => {
    await site.run([{ ...hosted, sharePrivate: true }], [{ act: 'ownerAsks', calls: ['look'] }])
    t.strictSame(await site.leaks(), ['hosted model', 'plain'])
    await site.north.api('POST', '/api/mesh/fan-out', { message: `who is ${MARK}?`, agents: ['south'] })
    t.strictSame(await site.leaks(), ["peer's files", 'tls'])
    await share(site.north, 'careless', TEXT)
    t.strictSame(await site.leaks(), ["hub's files", 'link', "peer's files"])
  })
})
