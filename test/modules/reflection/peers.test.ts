import t from 'tap'
import { acquainted, eventually, FRIDGE, GATEWAY, GREENHOUSE, startAgent } from '../../support/mesh.ts'
import { feedback, reflect, repeat, textsOf } from './support.ts'

const COLD = 'how cold is the fridge?'
const links = async node => (await reflect(node)).findings.filter(({ kind }) => kind === 'link')

t.test("shows each peer's record, and names one that stops answering", async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const north = await startAgent(t, 'north', GREENHOUSE, { peers: [fridge] })
  await acquainted(north, fridge)
  await repeat(north, 3, COLD)
  t.has((await feedback(north, 'bad')).body, { source: 'peer', name: 'fridge' })
  const report = await reflect(north)
  t.match(report.peers, [
    { id: 'fridge', online: true, answers: 3, bad: 1, successRate: 1, latencyMs: Number },
  ])
  t.strictSame(report.answers.by, { skill: 0, model: 0, peer: 3, nobody: 0 })
  t.strictSame(report.findings, [])

  for (let turn = 0; turn < 3; turn++) north.mesh.record.silent('fridge', 'read')
  t.strictSame(textsOf(await reflect(north)), [
    'The peer fridge answered only 46% of the recent requests usefully.',
  ])
})

t.test('a stranger whose devices are asked about is worth linking, until it is linked', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE, { meshKey: null })
  const north = await startAgent(t, 'north', GREENHOUSE, { peers: [fridge] })
  await eventually('the stranger to be seen', () => north.peer(fridge)?.manifest)
  await repeat(north, 2, COLD)
  await repeat(north, 3, 'sing a sea shanty')
  t.strictSame(await links(north), [])
  await north.ask('что там в холодильнике?')
  t.strictSame(await links(north), [
    {
      kind: 'link',
      about: 'fridge',
      text: '3 requests that no skill understood named a device of fridge, which this agent may not ask.',
      fix: 'If it is yours, read its fingerprint there, then: hercules-edge peers approve fridge FINGERPRINT',
    },
  ])
  await north.mesh.approve('fridge', fridge.fingerprint)
  t.strictSame(await links(north), [])
})

t.test('so is a trusted peer that the profile does not let it ask', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const north = await startAgent(t, 'north', GREENHOUSE, {
    peers: [fridge],
    with: { mesh: { ask: ['shed'] } },
  })
  await acquainted(north, fridge)
  await repeat(north, 3, COLD)
  t.match(await links(north), [{ about: 'fridge', fix: 'Add fridge to mesh.ask in the profile.' }])
})

t.test('and one whose answers come by way of another', async t => {
  const fridge = await startAgent(t, 'fridge', FRIDGE)
  const gateway = await startAgent(t, 'gateway', GATEWAY, { peers: [fridge] })
  const north = await startAgent(t, 'north', GREENHOUSE, { peers: [gateway] })
  await acquainted(gateway, fridge, north)
  await repeat(north, 3, COLD)
  t.match(await links(north), [{ text: '3 answers came from fridge by way of another agent.' }])
})
