import { hash } from 'node:crypto'
import { join } from 'node:path'
import { checkMeshKey, newMeshKey } from './identity/mesh-key.ts'
import type { ApiKeys } from './api-keys.ts'
import type { Credentials } from './identity/credentials.ts'
import type { Environment } from '../base/profile/environment.ts'
import { HerculesError, messageOf } from '../base/errors.ts'
import { readIfThere, writeWhole } from '../base/files.ts'
import { withCredentials } from '../base/systemd-credentials.ts'
import { IDENTITY_FILE, loadIdentity, loadOwnerKey, newSuffix, OWNER_KEY_FILE } from './data-folder.ts'
import type { Starter } from '../base/starter.ts'
import { texts } from './texts.ts'

export const MESH_KEY_FILE = 'mesh.key'
/** A shorter secret would be found inside ordinary words. */
export const SHORTEST_SECRET = 8

/** A key that is undefined here could not be used. */
export interface Secrets {
  readonly identity: { readonly suffix: string; readonly privateKey: string | undefined }
  readonly ownerKey: string | undefined
  readonly meshKey: string | undefined
}

/** This never throws: `retrySecrets` reports failures. With no identity, the agent keeps its `lastId`. */
export function loadSecrets(folder: string, env: Environment, lastId = ''): Secrets {
  const identity = unlessItFails(() => loadIdentity(folder))
  const mesh = unlessItFails(() => ({ key: meshKeyIn(folder, env) }))
  return {
    identity: {
      suffix: identity?.suffix ?? /-([\da-f]{6})$/.exec(lastId)?.[1] ?? newSuffix(),
      // With the mesh key unreadable no card is shown, or peers would think that this agent left the mesh.
      privateKey: mesh && identity?.privateKey,
    },
    meshKey: mesh?.key,
    ownerKey: unlessItFails(() => ownerKeyIn(folder, env)),
  }
}

const meshKeyIn = (folder: string, env: Environment): string | undefined =>
  loadMeshKey(folder, withCredentials(env, ['HERCULES_MESH_KEY']))
const ownerKeyIn = (folder: string, env: Environment): string =>
  loadOwnerKey(folder, withCredentials(env, ['HERCULES_API_KEY']))

export function unlessItFails<Value>(load: () => Value): Value | undefined {
  try {
    return load()
  } catch {
    return undefined
  }
}

interface SecretSources {
  readonly secrets: Secrets
  readonly folder: string
  readonly env: Environment
}

/** Has `starter` read the keys that are missing, until they can be used. */
export async function retrySecrets(
  { secrets, folder, env }: SecretSources,
  { credentials, keys }: { credentials: Credentials; keys: ApiKeys },
  starter: Starter,
): Promise<void> {
  const { suffix } = secrets.identity
  await starter.start({ name: 'credentials', loss: texts.variableLeftOut, start: () => withCredentials(env) })
  await starter.start({
    name: 'owner-key',
    loss: texts.noSignIn,
    start: () => keys.hasOwner || keys.useOwnerKey(ownerKeyIn(folder, env)),
  })
  await starter.start({
    name: 'identity',
    loss: texts.noIdentity,
    start() {
      if (credentials.hasIdentity) return
      const identity = loadIdentity(folder, suffix)
      if (identity.suffix !== suffix && credentials.id.endsWith(suffix))
        throw new HerculesError('NEEDS_RESTART', texts.newId({ file: IDENTITY_FILE }))
      credentials.useIdentity(identity.privateKey, meshKeyIn(folder, env))
    },
  })
}

/** A rotated key wins over the variable that it replaced, and loses to one that was changed afterwards. */
export function loadMeshKey(folder: string, env: Environment): string | undefined {
  const given = env.HERCULES_MESH_KEY?.trim() || undefined
  const rotated = readRotatedKey(join(folder, MESH_KEY_FILE))
  if (rotated && (given === undefined || digestOf(given) === rotated.replaced))
    return checkMeshKey(rotated.key, MESH_KEY_FILE)
  return given && checkMeshKey(given, 'HERCULES_MESH_KEY')
}

/** A damaged file is an error: falling back to the old key could let in someone who was shut out. */
function readRotatedKey(file: string): { key: string; replaced: string } | undefined {
  const text = readIfThere(file)
  if (text === undefined) return undefined
  const [, key, replaced] = /^([^\s\p{Cc}\ufffd]+)\s+([\da-f]{64})\s*$/u.exec(text) ?? []
  if (key && replaced) return { key, replaced }
  throw new HerculesError('BAD_MESH_KEY', texts.damagedMeshKey({ file }))
}

/** Returns the new key. It is on disk before it is used, so a restart cannot bring the old one back. */
export function rotateMeshKey(
  credentials: Credentials,
  folder: string,
  env: Environment,
  key = newMeshKey(),
): string {
  if (/\s/.test(checkMeshKey(key, 'The key')))
    throw new HerculesError('BAD_MESH_KEY', 'The key has a space in it. Copy it again.')
  try {
    writeWhole(join(folder, MESH_KEY_FILE), `${key}\n${digestOf(env.HERCULES_MESH_KEY?.trim() ?? '')}\n`)
  } catch (error) {
    throw new HerculesError(
      'STORAGE',
      `The new key could not be saved (${messageOf(error)}), so the old one stays.`,
    )
  }
  credentials.useMeshKey(key)
  return key
}

function digestOf(key: string): string {
  return hash('sha256', key)
}

/** Tells whether a text holds the owner's key, the mesh key, or the value of a variable that is named like a secret. */
export function ownSecretsIn({
  secrets,
  folder,
  env,
}: Omit<SecretSources, 'folder'> & { folder?: string }): (text: string) => boolean {
  const named = Object.entries(env).flatMap(([name, value]) =>
    /KEY|TOKEN|SECRET|PASSWORD/i.test(name) ? [value?.trim()] : [],
  )
  return text => {
    // Either file may have changed since the start.
    const inFiles = [OWNER_KEY_FILE, MESH_KEY_FILE].map(
      name => folder && unlessItFails(() => readIfThere(join(folder, name))?.split('\n')[0]?.trim()),
    )
    const known = [secrets.ownerKey, secrets.meshKey, ...inFiles, ...named]
    return known.some(
      secret => secret !== undefined && secret.length >= SHORTEST_SECRET && text.includes(secret),
    )
  }
}
