/** What an HTTP tool sends that its server might echo and the model must not see. */
import { unescape } from 'node:querystring'
import { isSecretName } from '../../base/profile/secrets.ts'
import type { HttpDeclaration } from './declaration.ts'
import { fill, standIns } from './template.ts'

/** Shorter values are not masked, since that would only garble the reply. */
const SHORTEST_SECRET = 4
const PLAIN_HEADER = /^(accept(-.+)?|content-type|user-agent|cache-control)$/
const SCHEME = /^(basic|bearer|token|api-key|oauth)$/i
/** Matches what looks like a key: a long unbroken run of letters and digits, unlike words and entity ids. */
const RANDOM = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{16}/i

export function secretsOf(tool: HttpDeclaration, isOwnSecret: (text: string) => boolean): string[] {
  const inHeaders = Object.entries(tool.headers)
    .filter(([name]) => !PLAIN_HEADER.test(name))
    .flatMap(([, value]) => inHeader(fixedPartOf(value)))
  const sent = fixedPartOf(`${tool.url.replace(/^\w+:\/\/[^/?#]*/, '')} ${tool.body ?? ''}`)
  const named = [...sent.matchAll(/([\w-]+)(?:=|"\s*:\s*")([^&"\s]+)/g)].flatMap(
    ([, name = '', value = '']) => (isSecretName(name) ? [value] : []),
  )
  const unnamed = sent.split(/[\s/?&=#"]+/).filter(word => RANDOM.test(word) || isOwnSecret(word))
  const { username, password } = new URL(tool.url)
  const login =
    username || password ? [password || username, base64(unescape(`${username}:${password}`))] : []
  return [...inHeaders, ...named, ...unnamed, ...login]
    .filter(secret => secret.length >= SHORTEST_SECRET)
    .flatMap(spellingsOf)
}

function inHeader(value: string): string[] {
  const [, login] = /^basic +(\S+)$/i.exec(value) ?? []
  const password = login && Buffer.from(login, 'base64').toString().replace(/^.*?:/, '')
  return [...value.split(/[\s;,"]+|=(?=[^=\s;,])/).filter(word => !SCHEME.test(word)), password ?? '']
}

function fixedPartOf(template: string): string {
  return fill(template, standIns(template, ' '))
}

function spellingsOf(secret: string): string[] {
  const plain = unescape(secret)
  const escaped = JSON.stringify(plain).slice(1, -1)
  // Base64 encodes bytes in threes, so a secret inside a longer text has three possible encodings.
  const encoded = [0, 1, 2].map(skip => base64(plain.slice(skip)).replace(/.{2,3}=+$/, ''))
  return [
    ...new Set([
      secret,
      plain,
      encodeURIComponent(plain),
      escaped,
      escaped.replaceAll('/', '\\/'),
      ...encoded,
    ]),
  ].filter(spelling => spelling.length >= SHORTEST_SECRET)
}

function base64(text: string): string {
  return Buffer.from(text).toString('base64')
}
