import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { parseAside } from '../../../src/base/profile/parse-aside.ts'
import { parseProfile } from '../../../src/base/profile/yaml-tree.ts'
import { scratchFolder } from '../../support/storage.ts'

const DENSE = `x-numbers: [${Array(19_000).fill(1).join(',')}]\n`

/** How many turns the event loop took while `work` was under way. */
async function turnsDuring(work) {
  let turns = 0
  const count = () => {
    turns++
    next = setImmediate(count)
  }
  let next = setImmediate(count)
  await work().finally(() => clearImmediate(next))
  return turns
}

function load(text) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, text)
  return loadAgentProfile(file, {})
}

t.test('the event loop turns while a long profile is parsed, and between its devices', async t => {
  const probes = Array.from(
    { length: 100 },
    (_, n) => `  t${n}: { driver: ds18b20, id: 28-0316a279${1000 + n} }`,
  )
  for (const text of [DENSE, `devices:\n${probes.join('\n')}`]) {
    await load(text)
    t.ok((await turnsDuring(() => load(text))) >= 100)
  }
})

t.test('a long profile gives the same tree and the same errors as a short one', async t => {
  const text = `${'# A comment.\n'.repeat(1000)}x-a: &a { name: "\${NAME}" }\nagent: { <<: *a, id: "\${UNSET}" }\n`
  const given = [text, 'long.yaml', { NAME: 'Теплица' }] as const
  t.strictSame(await parseAside(...given), parseProfile(...given))
  await t.rejects(load(`${DENSE}devices: [`), {
    name: 'ProfileError',
    message: /profile.yaml:\d+:\d+: .*BAD_YAML/,
  })
})
