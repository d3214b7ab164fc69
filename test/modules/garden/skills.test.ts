import { readFileSync, writeFileSync } from 'node:fs'
import { join as joinPath } from 'node:path'
import t from 'tap'
import { eventually, GATEWAY, startHub } from '../../support/mesh.ts'
import { base, inbox, join, linksOf, viaHub } from './support.ts'

const SENTENCE = 'try first on the soil moisture'

t.test('a skill is shared by its owner, and works elsewhere once it is accepted', async t => {
  const hub = await startHub(t)
  const [north, south, bare] = await Promise.all([
    join(t, hub, 'north'),
    join(t, hub, 'south'),
    join(t, hub, 'bare', {}, GATEWAY),
  ])
  await north.api('POST', '/api/skills', { name: 'first' })
  const shared = async () => linksOf((await viaHub(hub, 'list_shared_skills')).skills)
  t.strictSame(await shared(), [], 'having a skill does not share it')
  t.match(await base(north, 'publish_skill', { name: 'first', visibility: 'friends' }), {
    error: { message: /Name friends/ },
  })
  await base(north, 'publish_skill', { name: 'first', visibility: 'hub' })
  await eventually('the skill to be listed', async () => (await shared()).includes('north/first'))

  const offer = agent_id => viaHub(hub, 'propose_import', { agent_id, skill_id: 'first' })
  const { proposal_id } = await offer('south')
  t.match(await inbox(south), [{ kind: 'import', summary: /skill north\/first.*version 1/ }])
  // Until it has north's new manifest it knows of nobody to hand the sentence to.
  const knowsOfIt = () => south.peer(north)?.manifest?.capabilities.some(({ name }) => name === 'first')
  await eventually("north's new manifest", () => south.look() ?? knowsOfIt())
  t.match(await south.ask(SENTENCE), { status: 'ok', skill: 'first', agent: 'north' })
  t.match(await base(south, 'accept_import', { proposal_id }), { state: 'accepted' })
  t.match(await south.ask(SENTENCE), { status: 'ok', skill: 'first', agent: 'south' })

  t.ok((await offer('bare')).error, 'it has no sensor for it')
  t.strictSame(await inbox(bare), [])
  await eventually('the log', async () => (await viaHub(hub, 'list_imports')).imports.length > 0)
  t.strictSame(
    (await viaHub(hub, 'list_imports')).imports.map(({ target }) => target),
    ['south'],
  )

  const file = joinPath(north.folder, 'skills/first/skill.json')
  writeFileSync(
    file,
    JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), description: 'The password is hunter2.' }),
  )
  await north.api('POST', '/api/skills/first/test')
  t.match(await base(north, 'publish_skill', { name: 'first', visibility: 'public' }), {
    error: { code: 'LOOKS_SECRET', message: /skill\.json, line \d/ },
  })
  await base(north, 'withdraw', { id: 'first' })
  await eventually('the skill to go', async () => (await shared()).length === 0)
})
