import { hash } from 'node:crypto'
import { join } from 'node:path'
import { checkMeshKey, newMeshKey } from '../mesh/identity/mesh-key.ts'
import type { Mesh } from '../mesh/mesh.ts'
import type { Environment } from '../profile/environment.ts'
import { HerculesError, messageOf } from '../runtime/errors.ts'
import { readIfThere, writeWhole } from '../runtime/files.ts'
import { type Identity, loadIdentity, loadOwnerKey } from './data-folder.ts'

const MESH_KEY_FILE = 'mesh.key'
/** Anything shorter would be found in ordinary words. */
const SHORTEST_SECRET = 8

export interface Secrets {
  readonly identity: Pick<Identity, 'suffix' | 'privateKey'>
  readonly ownerKey: string
  readonly meshKey: string | undefined
}

export function loadSecrets(folder: string, env: Environment): Secrets {
  return {
    meshKey: loadMeshKey(folder, env),
    identity: loadIdentity(folder),
    ownerKey: loadOwnerKey(folder, env),
  }
}

/** A rotated key wins over the variable that it replaced, and loses to one that was changed afterwards. */
function loadMeshKey(folder: string, env: Environment): string | undefined {
  const given = env.HERCULES_MESH_KEY?.trim() || undefined
  const [rotated, replaced] = readIfThere(join(folder, MESH_KEY_FILE))?.split('\n') ?? []
  if (rotated && (given === undefined || digestOf(given) === replaced))
    return checkMeshKey(rotated.trim(), MESH_KEY_FILE)
  return given && checkMeshKey(given, 'HERCULES_MESH_KEY')
}

/** Returns the new key. It is on disk before it is used, so a restart cannot bring the old one back. */
export function rotateMeshKey(mesh: Mesh, folder: string, env: Environment, key = newMeshKey()): string {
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
  mesh.credentials.useMeshKey(key)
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
}: {
  secrets: Secrets
  folder?: string | undefined
  env: Environment
}): (text: string) => boolean {
  const named = Object.entries(env).flatMap(([name, value]) =>
    /KEY|TOKEN|SECRET|PASSWORD/i.test(name) ? [value?.trim()] : [],
  )
  return text => {
    const known = [secrets.ownerKey, secrets.meshKey, folder && loadMeshKey(folder, env), ...named]
    return known.some(
      secret => secret !== undefined && secret.length >= SHORTEST_SECRET && text.includes(secret),
    )
  }
}
