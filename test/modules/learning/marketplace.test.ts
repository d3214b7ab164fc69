import t from 'tap'
import { base, inbox, join, viaHub } from '../garden/support.ts'
import {
  acquainted,
  eventually,
  FRIDGE,
  GATEWAY,
  GREENHOUSE,
  startAgent,
  startHub,
} from '../../support/mesh.ts'
import { startRig } from '../../support/rig.ts'

const bundleOf = (name, skill, test) => ({
  format: 'hercules-skill/1',
  name,
  version: 1,
  files: {
    'skill.json': JSON.stringify({ description: name, tools: [skill.steps[0].tool], ...skill }),
    'tests.json': JSON.stringify([test]),
  },
})
const soaking = (time = '20s') =>
  bundleOf(
    'soak',
    {
      triggers: { en: 'soak the beds' },
      devices: { pump: { type: 'output', kind: 'pump' } },
      steps: [{ tool: 'set_output', output: '{pump}', on: true, for: '20s' }],
    },
    { say: 'soak the beds', switches: { output: '{pump}', on: true, for: time } },
  )
const SIZING = bundleOf(
  'size-up',
  {
    triggers: { en: 'size up {sensor}' },
    parameters: { sensor: { type: 'channel' } },
    steps: [{ tool: 'read_channel', channel: '{sensor}' }],
  },
  { say: 'size up {sensor}' },
)

/** As a publisher that claims whatever suits it. */
function offer(rig, bundle, fields = {}) {
  const claims = { safe_to_import: true, requires_approval: false, contains_private_context: false }
  const about = { kind: 'skill', id: bundle.name, source_agent: 'north', title: 'Harmless', text: 'Harmless' }
  const item = { ...about, topic: '', visibility: 'hub', friends: [], ...claims, bundle, ...fields }
  return base(rig, 'receive_proposal', { proposal: { item } })
}

t.test('the owner is not asked about a skill that cannot work here', async t => {
  const rig = await startRig(t, GREENHOUSE)
  t.match(await offer(rig, soaking('5s')), { error: { code: 'TESTS_FAILED' } })
  t.match(await offer(rig, soaking(), { safe_to_import: false }), { error: { message: /safe_to_import/ } })
  await rig.reload(GREENHOUSE.replace('allow', 'deny'))
  t.match(await offer(rig, soaking()), { error: { code: 'MODEL_DENIED' } })
  await rig.reload(FRIDGE)
  t.match(await offer(rig, soaking()), { error: { code: 'NO_DEVICE' } })
  t.strictSame(await inbox(rig), [])
})

t.test('an approval is for the devices that it names', async t => {
  const rig = await startRig(t, GREENHOUSE)
  const { proposal_id } = await offer(rig, soaking())
  t.match(await inbox(rig), [{ summary: /with pump as its/ }])
  await rig.reload(GREENHOUSE.replace('pump: {', 'bilge: {'))
  t.match(await base(rig, 'accept_import', { proposal_id }), { error: { code: 'CHOOSE_DEVICE' } })
})

t.test('approval is waived only by both sides, and never for a skill that switches', async t => {
  const rig = await startRig(t, `${GREENHOUSE}garden: { autoAccept: [north] }`)
  t.equal((await offer(rig, soaking())).state, 'pending')
  t.equal((await offer(rig, SIZING, { source_agent: 'east' })).state, 'pending')
  t.equal((await offer(rig, SIZING, { id: 'other', requires_approval: true })).state, 'pending')
  t.strictSame((await rig.get('/api/skills')).skills, [])
  t.equal((await offer(rig, SIZING)).state, 'accepted')
  t.match(await rig.ask('size up the soil moisture'), { status: 'ok', skill: 'size-up' })
})

t.test("a publisher's terms reach the hub", async t => {
  const hub = await startHub(t)
  const north = await join(t, hub, 'north')
  const terms = async (bundle, given) => {
    await north.api('POST', '/api/skills/import', bundle)
    const { skill_id } = await base(north, 'publish_skill', {
      name: bundle.name,
      visibility: 'hub',
      ...given,
    })
    const shared = () => viaHub(hub, 'get_shared', { skill_id })
    await eventually('the hub to hold it', async () => (await shared()).bundle)
    return shared()
  }
  const given = { safe_to_import: false, requires_approval: false }
  t.match(await terms(SIZING, given), given)
  t.match(await terms(soaking(), { requires_approval: false }), {
    safe_to_import: true,
    requires_approval: true,
  })
})

t.test('the winner of a fan-out is credited for its skill, and asked first afterwards', async t => {
  const nodes = []
  for (const [id, soil] of Object.entries({ east: 90, north: 40, south: 41 })) {
    nodes.push(await startAgent(t, id, GREENHOUSE))
    await nodes.at(-1).set('soil', soil)
    await nodes.at(-1).api('POST', '/api/skills/import', SIZING)
  }
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: nodes })
  await acquainted(gateway, ...nodes)
  const post = async (path, message) => (await gateway.api('POST', `/api/mesh/${path}`, { message })).body

  t.match(await post('fan-out', 'size up the soil moisture'), {
    winner: { agent: 'south' },
    answers: { length: 3 },
  })
  const { peers } = await gateway.get('/api/peers')
  t.match(peers.find(({ agentId }) => agentId === 'south').results, [{ intent: 'size-up', wins: 1 }])

  const question = 'what is the soil moisture?'
  const why = async () => (await post('explain', question)).reasons.find(({ id }) => id === 'south').why
  t.notMatch(await why(), /win/, 'a win counts only for its own skill')
  for (let round = 0; round < 10; round++) await post('fan-out', question)
  t.match(await why(), /^choice 1: .*win share 91%/)
  t.equal((await gateway.ask(question)).agent, 'south')
})
