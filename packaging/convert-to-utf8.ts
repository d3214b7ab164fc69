// Usage: node convert-to-utf8.js FOLDER
// Version 0.1.0 guessed the encoding of a file with no byte-order mark, and later versions refuse to. The upgrade
// from it runs this once, to save as UTF-8 what the services need to start. 0.1.0 reads the result as before.
import { isUtf8 } from 'node:buffer'
import { execFileSync } from 'node:child_process'
import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { withCredentials } from '../src/base/systemd-credentials.ts'
import { readChain, readProfileFile } from '../src/base/profile/extends.ts'
import { valueIn } from '../src/base/profile/tree.ts'
import { HerculesError } from '../src/base/errors.ts'
import { syncPath } from '../src/base/files.ts'
import { decodeText } from '../src/base/text-file.ts'

/** More than any of these files could hold and still be read. */
const MAX_BYTES = 4 * 1024 * 1024

/** The encoding that 0.1.0 took these bytes for, if it had to guess. What it refused stays refused. */
function guessedEncoding(bytes: Buffer): string | undefined {
  if (['fffe', 'feff'].includes(bytes.toString('hex', 0, 2))) return undefined
  const head = bytes.subarray(0, 4096)
  const zeros = (side: number): number => head.filter((byte, at) => byte === 0 && at % 2 === side).length
  if (Math.abs(zeros(0) - zeros(1)) > head.length / 20) return zeros(1) > zeros(0) ? 'utf-16le' : 'utf-16be'
  if (isUtf8(bytes) || bytes.includes(0)) return undefined
  return readsAsRussian(new TextDecoder('windows-1251').decode(bytes)) ? 'windows-1251' : undefined
}

function readsAsRussian(text: string): boolean {
  // These signs have the same bytes in the Western code page too, so they need no words to back them.
  const rest = text.replace(/[\u00a0°±µ«»“”„‘’–—…•·§©®™]/g, ' ')
  if (/[^\p{ASCII}а-яё№]/iu.test(rest) || /[a-z][а-яё]|[а-яё][a-z]/i.test(rest)) return false
  const letters = rest.replace(/[^а-яё]/gi, '')
  if (letters === '') return !rest.includes('№')
  const vowels = letters.replace(/[^аеёиоуыэюя]/gi, '')
  // A capital inside a word gives another alphabet away, unless it follows a unit's prefix: кВт.
  const strayCapital = /[а-яё]{2}[А-ЯЁ]|[а-яё][А-ЯЁ]{2}/.test(rest)
  return /[а-яё]{3}/.test(rest) && !strayCapital && vowels.length >= letters.length * 0.3
}

/** A power cut leaves the old file or the new, never a part. A link stays a link to it. */
function convert(path: string): void {
  const stats = existsSync(path) && statSync(path)
  if (!stats || !stats.isFile() || stats.size > MAX_BYTES) return
  const file = realpathSync(path)
  const bytes = readFileSync(file)
  const encoding = guessedEncoding(bytes)
  if (!encoding) return
  const text = decodeText(bytes, file, encoding)
  const [original, draft] = [`${file}.${encoding}`, `${file}.converting`]
  try {
    // cp keeps the owner, the mode and any access list, and sets aside an original from an earlier upgrade.
    execFileSync('cp', ['--archive', '--no-target-directory', '--backup=numbered', file, original])
    execFileSync('cp', ['--archive', '--no-target-directory', '--remove-destination', file, draft])
    writeFileSync(draft, text)
    for (const each of [original, draft, dirname(file)]) syncPath(each)
    renameSync(draft, file)
    syncPath(dirname(file))
  } finally {
    rmSync(draft, { force: true })
  }
  console.log(`Converted ${file} from ${encoding} to UTF-8. The original is ${original}.`)
}

/** The profile, the files that it extends, and the broker's certificate. */
async function convertProfile(profile: string, credentials: string): Promise<void> {
  const chain = await readChain(
    profile,
    withCredentials({ CREDENTIALS_DIRECTORY: credentials }, []),
    file => {
      convert(file)
      return readProfileFile(file)
    },
  )
  for (const { layers } of chain) {
    const mqtt = valueIn(layers.flat(), 'mqtt')
    const ca = mqtt?.kind === 'map' ? valueIn(mqtt.layers.flat(), 'ca') : undefined
    if (ca?.kind === 'text') convert(ca.text.trim())
  }
}

/** A mistake in a file is the owner's to mend. A failure to write stops the upgrade before anything restarts. */
async function attempt(step: () => unknown): Promise<void> {
  try {
    await step()
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    console.error(error.message)
  }
}

const [folder = '.'] = process.argv.slice(2)
const credentials = join(folder, 'credentials')
// 0.1.0 started with such a credential garbled. Now it would be left out, and a profile that names it would not load.
for (const name of readdirSync(credentials).filter(name => /^\w+$/.test(name)))
  await attempt(() => convert(join(credentials, name)))
for (const name of ['profile.yaml', 'hub.yaml'])
  await attempt(() => convertProfile(join(folder, name), credentials))
