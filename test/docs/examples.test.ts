import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadAgentProfile } from '../../src/commands/load-profile.ts'
import { packagePath } from '../../src/base/package.ts'
import { scratchFolder } from '../support/storage.ts'

const file = join(scratchFolder(), 'example.yaml')

const SECRETS = { MQTT_PASSWORD: 'a-password', TELEGRAM_TOKEN: `123456:${'a'.repeat(35)}` }

/** A guide's example with no devices adds to the greenhouse. Most in the reference are only fragments. */
const EXAMPLES = {
  guides: /^ *```yaml\n((?!drivers:|#)[^]*?)^ *```/gm,
  reference: /^```yaml\n(extends: [^]*?)^```/gm,
}

for (const [folder, pattern] of Object.entries(EXAMPLES)) {
  for (const page of readdirSync(packagePath(`docs/${folder}`))) {
    const text = readFileSync(packagePath(`docs/${folder}/${page}`), 'utf8')
    for (const [, example] of text.matchAll(pattern)) {
      t.test(`an example in ${page} is a valid profile`, async t => {
        const indent = /^ */.exec(example)[0]
        writeFileSync(
          file,
          example.includes('devices:') || example.startsWith('extends:')
            ? example
            : `${indent}extends: greenhouse\n${example}`,
        )
        await t.resolves(loadAgentProfile(file, SECRETS))
      })
    }
  }
}
