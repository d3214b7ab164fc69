import { createPrivateKey, X509Certificate } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import { codeOf, HerculesError } from '../../base/errors.ts'

const MAX_FILE_BYTES = 256 * 1024

/** Two paths, or the text of the two files. */
export type Pair = Readonly<Record<'cert' | 'key', string>>

export async function readPair(files: Pair): Promise<Pair> {
  return { cert: await read(files, 'cert'), key: await read(files, 'key') }
}

export function checkPair({ cert, key }: Pair, files: Pair): void {
  const certificate = parsed(
    () => new X509Certificate(cert),
    `${files.cert} holds no certificate. Give one as PEM.`,
  )
  const privateKey = parsed(
    () => createPrivateKey(key),
    `${files.key} holds no private key. Give one as PEM, with no passphrase.`,
  )
  if (!certificate.checkPrivateKey(privateKey))
    refuse(`${files.key} is not the key of ${files.cert}. Give the key that the certificate was made for.`)
}

async function read(files: Pair, which: keyof Pair): Promise<string> {
  const path = files[which]
  const cannotRead = (error: unknown): never =>
    refuse(
      `Cannot read ${path} (${codeOf(error)}). Check dashboard.tls.${which}, and that this service may read the file.`,
    )
  const found = await stat(path).catch(cannotRead)
  if (!found.isFile() || found.size > MAX_FILE_BYTES)
    refuse(`${path} is not a PEM file. Check dashboard.tls.${which}.`)
  return readFile(path, 'utf8').catch(cannotRead)
}

/** OpenSSL's own messages name neither the file nor the fix. */
function parsed<Value>(parse: () => Value, problem: string): Value {
  try {
    return parse()
  } catch {
    return refuse(problem)
  }
}

function refuse(problem: string): never {
  throw new HerculesError('BAD_CERTIFICATE', problem)
}
