/** The small files beside the database. They are needed before it opens, and when it is damaged. */
import { createPublicKey, generateKeyPairSync, randomBytes } from 'node:crypto'
import { accessSync, constants, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { fingerprintOf } from '../mesh/identity/card.ts'
import type { Environment } from '../profile/environment.ts'
import { codeOf, HerculesError, messageOf } from '../runtime/errors.ts'
import { readIfThere, writeWhole } from '../runtime/files.ts'

export const OWNER_KEY_FILE = 'owner.key'
export const IDENTITY_FILE = 'identity.json'

export interface Identity {
  /** Ends the agent's id unless the profile gives one. */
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
    // A card that has turned read-only still holds what the rules need.
    if (codeOf(error) !== 'EROFS') throw unusable(folder, error)
  }
}

export function newIdentity(): Pick<Identity, 'suffix' | 'privateKey'> {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  return {
    suffix: randomBytes(3).toString('hex'),
    privateKey: String(privateKey.export({ type: 'pkcs8', format: 'pem' })),
  }
}

export function loadIdentity(folder: string): Identity {
  const text = readOrCreate(folder, IDENTITY_FILE, () => JSON.stringify(newIdentity()))
  try {
    const { suffix, privateKey } = JSON.parse(text) as Identity
    return { suffix, privateKey, fingerprint: fingerprintOf(createPublicKey(privateKey)) }
  } catch {
    const fix = 'Restore it from a backup, or delete it to give this agent a new identity.'
    throw new HerculesError('BAD_IDENTITY', `${join(folder, IDENTITY_FILE)} is damaged. ${fix}`)
  }
}

export function loadOwnerKey(folder: string, env: Environment): string {
  return (
    env.HERCULES_API_KEY?.trim() ||
    readOrCreate(folder, OWNER_KEY_FILE, () => randomBytes(24).toString('hex'))
  )
}

function readOrCreate(folder: string, name: string, make: () => string): string {
  try {
    const found = readIfThere(join(folder, name))?.trim()
    if (found) return found
    const text = make()
    writeWhole(join(folder, name), `${text}\n`)
    return text
  } catch (error) {
    throw unusable(folder, error)
  }
}

function unusable(folder: string, error: unknown): HerculesError {
  const fix = 'Give --data a folder that this user can write, with some free space.'
  return new HerculesError('BAD_DATA_FOLDER', `Cannot keep data in ${folder} (${messageOf(error)}). ${fix}`)
}
