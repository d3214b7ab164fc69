import t from 'tap'
import { acquainted, GATEWAY, GREENHOUSE, startAgent } from '../support/mesh.ts'

const FAN = { outputs: ['fan'] }
const BY_MODEL = { origin: { caller: 'owner', byModel: true } }

/** Resolves to whether the fan runs once its request is approved, with `meanwhile` in between. */
async function approvedAfter(t, asker: 'key' | 'peer', meanwhile) {
  const north = await startAgent(t, 'north', GREENHOUSE, {
    with: { access: { keys: { panel: FAN }, peers: { gate: FAN } } },
  })
  const gate = asker === 'peer' && (await startAgent(t, 'gate', GATEWAY, { peers: [north] }))
  if (gate) await acquainted(gate, north)
  const asked = gate
    ? await gate.ask('turn on the fan', BY_MODEL)
    : await north.ask('turn on the fan', { ...BY_MODEL, key: await north.addKey('panel') })
  t.equal(asked.status, 'needs_approval')
  await meanwhile(north)
  const [{ id }] = (await north.get('/api/approvals')).approvals
  await north.api('POST', `/api/approvals/${id}`, { decision: 'approve' })
  return north.isOn('fan')
}

for (const [asker, shutOut] of [
  ['key', north => north.api('DELETE', '/api/keys/panel')],
  ['peer', north => north.access.trust.revoke('gate')],
] as const) {
  t.test(`an approved call of a ${asker} has the rights of the moment at which it runs`, async t => {
    t.equal(await approvedAfter(t, asker, () => {}), true)
    t.equal(
      await approvedAfter(t, asker, north => north.reload({ with: {} })),
      false,
      'the grant was removed',
    )
    t.equal(await approvedAfter(t, asker, shutOut), false, 'it was revoked')
  })
}
