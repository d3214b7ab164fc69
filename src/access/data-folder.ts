/** The small files beside the database. They are needed before it opens, and when it is damaged. */
import { createPublicKey, generateKeyPairSync, randomBytes, sign, verify } from 'node:crypto'
import { accessSync, constants, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { fingerprintOf } from './identity/card.ts'
import { checkOwnerKey, isGuessable } from './identity/key-strength.ts'
import type { Environment } from '../base/profile/environment.ts'
import { codeOf, HerculesError, messageOf } from '../base/errors.ts'
import { readIfThere, writeWhole } from '../base/files.ts'
import { texts } from './texts.ts'

export const OWNER_KEY_FILE = 'owner.key'
export const IDENTITY_FILE = 'identity.json'

export interface Identity {
  /** The agent's id ends in this, unless the profile gives an id. */
  readonly suffix: string
  /** PKCS #8, in PEM. */
  readonly privateKey: string
  readonly fingerprint: string
}

export function dataHome(env: Environment): string {
  return join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'hercules-edge')
}

/** Simulation has a default folder of its own, so that made-up samples never land in a real log. */
export function dataFolder(given: string | undefined, simulate: boolean, env: Environment): string {
  return resolve(given ?? env.STATE_DIRECTORY ?? join(dataHome(env), simulate ? 'simulated' : 'agent'))
}

export function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    accessSync(folder, constants.R_OK | constants.W_OK)
  } catch (error) {
    // A read-only SD card is accepted, because it still holds what the rules need.
    if (codeOf(error) !== 'EROFS') throw unusable(folder, error)
  }
}

export function newSuffix(): string {
  return randomBytes(3).toString('hex')
}

export function newIdentity(suffix = newSuffix()): Pick<Identity, 'suffix' | 'privateKey'> {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  return { suffix, privateKey: String(privateKey.export({ type: 'pkcs8', format: 'pem' })) }
}

/** Loads the identity. With no file it makes one, using `suffixIfNew` if that is given. */
export function loadIdentity(folder: string, suffixIfNew?: string): Identity {
  const text = readOrCreate(folder, IDENTITY_FILE, () => JSON.stringify(newIdentity(suffixIfNew)))
  const identity = identityIn(text)
  if (identity) return identity
  throw new HerculesError('BAD_IDENTITY', texts.damagedIdentity({ file: join(folder, IDENTITY_FILE) }))
}

function identityIn(text: string): Identity | undefined {
  try {
    const { suffix, privateKey } = JSON.parse(text) as Identity
    const publicKey = createPublicKey(privateKey)
    // A key with a flipped bit still parses, so the pair is tested with a signature.
    const sample = Buffer.from(suffix)
    const whole =
      /^[\da-f]{6}$/.test(suffix) && verify('sha256', sample, publicKey, sign('sha256', sample, privateKey))
    return whole ? { suffix, privateKey, fingerprint: fingerprintOf(publicKey) } : undefined
  } catch {
    return undefined
  }
}

export function loadOwnerKey(folder: string, env: Environment): string {
  const given = env.HERCULES_API_KEY?.trim()
  if (given) return checkOwnerKey(given, 'HERCULES_API_KEY')
  const key = readOrCreate(folder, OWNER_KEY_FILE, () => randomBytes(24).toString('hex'))
  if (!isGuessable(key) && !/[\p{Cc}\ufffd]/u.test(key)) return key
  throw new HerculesError('WEAK_KEY', texts.damagedOwnerKey({ file: join(folder, OWNER_KEY_FILE) }))
}

/** An empty file is a damaged one, and is not replaced. */
function readOrCreate(folder: string, name: string, make: () => string): string {
  try {
    const found = readIfThere(join(folder, name))
    if (found !== undefined) return found.trim()
    const text = make()
    writeWhole(join(folder, name), `${text}\n`)
    return text
  } catch (error) {
    throw unusable(folder, error)
  }
}

function unusable(folder: string, error: unknown): HerculesError {
  return new HerculesError('BAD_DATA_FOLDER', texts.badFolder({ folder, cause: messageOf(error) }))
}
