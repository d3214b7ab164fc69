import { createPrivateKey, X509Certificate } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import { codeOf, HerculesError } from '../../base/errors.ts'
import type { Text } from '../../base/messages.ts'
import { texts } from './texts.ts'

const MAX_FILE_BYTES = 256 * 1024

/** Two paths, or the text of the two files. */
export type Pair = Readonly<Record<'cert' | 'key', string>>

export async function readPair(files: Pair): Promise<Pair> {
  return { cert: await read(files, 'cert'), key: await read(files, 'key') }
}

export function checkPair({ cert, key }: Pair, files: Pair): void {
  const certificate = parsed(() => new X509Certificate(cert), texts.noCertificate({ path: files.cert }))
  const privateKey = parsed(() => createPrivateKey(key), texts.noKey({ path: files.key }))
  if (!certificate.checkPrivateKey(privateKey)) refuse(texts.otherKey(files))
}

async function read(files: Pair, which: keyof Pair): Promise<string> {
  const path = files[which]
  const cannotRead = (error: unknown): never =>
    refuse(texts.unreadable({ path, which, code: String(codeOf(error)) }))
  const found = await stat(path).catch(cannotRead)
  if (!found.isFile() || found.size > MAX_FILE_BYTES) refuse(texts.notPem({ path, which }))
  return readFile(path, 'utf8').catch(cannotRead)
}

/** Replaces OpenSSL's error with `problem`, since its own messages name neither the file nor the fix. */
function parsed<Value>(parse: () => Value, problem: Text): Value {
  try {
    return parse()
  } catch {
    return refuse(problem)
  }
}

function refuse(problem: Text): never {
  throw new HerculesError('BAD_CERTIFICATE', problem)
}
