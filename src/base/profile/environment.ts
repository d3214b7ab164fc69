/** `${NAME}` in values. It is replaced after parsing, so a variable can never add a key or a list item. */
import { isSecretName } from './secrets.ts'
import type { Node, TextNode } from './tree.ts'
import { texts } from './texts.ts'

export type Environment = Readonly<Record<string, string | undefined>>

const REFERENCE = /\$\$|\$\{\s*([A-Za-z_]\w*)\s*(?::-([^{}]*))?\}|\$\{/g

export function substitute(node: TextNode, env: Environment): Node {
  const unset = new Set<string>()
  let [secret, malformed] = [false, false]
  const text = node.text.replace(REFERENCE, (whole, name?: string, fallback?: string) => {
    if (name === undefined) {
      malformed ||= whole !== '$$'
      return '$'
    }
    // An empty variable counts as unset: it must not take a limit away unnoticed.
    const value = (Object.hasOwn(env, name) && env[name]?.trim()) || fallback
    if (value === undefined) unset.add(name)
    secret ||= isSecretName(name)
    return value ?? ''
  })
  if (malformed) return { kind: 'broken', at: node.at, code: 'BAD_VARIABLE', message: texts.badVariable }
  if (unset.size > 0)
    return { kind: 'broken', at: node.at, code: 'ENV_UNSET', message: texts.unset({ names: [...unset] }) }
  return text === '' && node.text !== '' ? { kind: 'null', at: node.at } : { ...node, text, secret }
}
