/** Moves the secrets that are written out in a profile into variables, so that its file can stay on the card. */
import { randomBytes } from 'node:crypto'
import { isAlias, isPair, isScalar, parseDocument, type Scalar, visit } from 'yaml'
import type { Environment } from '../../base/profile/environment.ts'
import { MASK, maskAddresses } from '../../base/profile/secrets.ts'
import { forParser, unshield } from '../../base/profile/source-text.ts'
import { bareKey } from '../../base/profile/tree.ts'

export const MOVED_SECRET = /^SAVED_[\dA-F]{8}$/

/**
 * `resolved` is the profile as `check` shows it, which masks each key that holds a secret. One that is among the
 * `stored` keeps its name, so a card that could not be rewritten gives the same text at each boot.
 */
export function moveSecrets(
  text: string,
  resolved: unknown,
  stored: Environment,
): { text: string; variables: Record<string, string> } {
  const masked = new Set(maskedKeys(resolved))
  let source = forParser(text)
  const document = parseDocument(source, { schema: 'failsafe', uniqueKeys: false })
  const secrets = new Set<Scalar>()
  visit(document, {
    Node(place, node, path) {
      const scalar = isAlias(node) ? node.resolve(document) : node
      const key = path.findLast(isPair)?.key
      if (place === 'key' || !isScalar(scalar) || !isScalar(key)) return
      const value = unshield(String(scalar.value))
      const isSecret = masked.has(bareKey(String(key.value))) || maskAddresses(value) !== value
      if (isSecret && !/^(|~|null)$|\$\{/i.test(value.replaceAll('$$', '$ '))) secrets.add(scalar)
    },
  })
  const variables: Record<string, string> = {}
  for (const { range, value } of [...secrets].sort((a, b) => (b.range?.[0] ?? 0) - (a.range?.[0] ?? 0))) {
    const [start = 0, end = 0] = range ?? []
    const secret = unshield(String(value)).replaceAll('$$', '$').trim()
    const known = Object.keys(stored).find(name => MOVED_SECRET.test(name) && stored[name] === secret)
    const name = known ?? `SAVED_${randomBytes(4).toString('hex').toUpperCase()}`
    variables[name] = secret
    const written = source.slice(start, end).trimEnd()
    source = `${source.slice(0, start)}"\${${name}}"${source.slice(start + written.length)}`
  }
  return { text: secrets.size > 0 ? unshield(source) : text, variables }
}

function maskedKeys(value: unknown, key = ''): string[] {
  if (typeof value !== 'object' || value === null) return value === MASK ? [bareKey(key)] : []
  return Object.entries(value).flatMap(([inner, item]) =>
    maskedKeys(item, Array.isArray(value) ? key : inner),
  )
}
