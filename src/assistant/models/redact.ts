import { unescape } from 'node:querystring'
import type { ProviderConfig } from './config.ts'

const READ_AT_MOST = 2000
const SHOW_AT_MOST = 200
/** Servers may echo only a part of a key, so a run of this many of its characters counts as the key. */
const TELLING_LENGTH = 8

/** Makes a server's words fit to show: one short line, without any word that holds part of a secret. */
export function quote(said: string, config: ProviderConfig): string {
  const pieces = secretsOf(config).flatMap(piecesOf)
  const line = said
    .slice(0, READ_AT_MOST)
    .replace(/[\s\p{C}]+/gu, ' ')
    .replace(/\S+/g, word => (pieces.some(piece => word.includes(piece)) ? '[hidden]' : word))
    .trim()
  return line.length > SHOW_AT_MOST ? `${line.slice(0, SHOW_AT_MOST)}…` : line
}

function secretsOf({ apiKey = '', url }: ProviderConfig): string[] {
  const secrets = [apiKey]
  if (url) {
    const { username, password, searchParams } = new URL(url)
    secrets.push(unescape(password || username), ...searchParams.values())
    if (username || password)
      secrets.push(Buffer.from(unescape(`${username}:${password}`)).toString('base64'))
  }
  return secrets.flatMap(secret => [...secret.split(/\s+/), encodeURIComponent(secret)]).filter(Boolean)
}

function piecesOf(secret: string): string[] {
  const length = Math.max(1, secret.length - TELLING_LENGTH + 1)
  return Array.from({ length }, (_, start) => secret.slice(start, start + TELLING_LENGTH))
}
