import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadAgentProfile } from '../../src/commands/load-profile.ts'
import { packagePath } from '../../src/base/package.ts'
import { scratchFolder } from '../support/storage.ts'

const file = join(scratchFolder(), 'example.yaml')

for (const page of readdirSync(packagePath('docs')).filter(name => name.endsWith('.md'))) {
  const text = readFileSync(packagePath(`docs/${page}`), 'utf8')
  for (const [, example] of text.matchAll(/^```yaml\n(extends: [^]*?)^```/gm)) {
    t.test(`an example in ${page} that extends a built-in profile is valid`, async t => {
      writeFileSync(file, example)
      await t.resolves(loadAgentProfile(file, {}))
    })
  }
}
