import { isIPv6 } from 'node:net'

const PORT = '11434'
const CLOUD = 'https://ollama.com'
/** OLLAMA_HOST also tells a server where to listen, so it often names every interface. */
const LOOPBACK_FOR: Readonly<Record<string, string>> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' }

export const LOCAL_OLLAMA = `http://127.0.0.1:${PORT}`

/** Reads OLLAMA_HOST as Ollama does: every part is optional, and a scheme brings its own default port. */
export function readOllamaHost(value: string): string | undefined {
  if (value === 'ollama.com') return CLOUD
  const [, scheme, authority = '', path = ''] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/.exec(value) ?? []
  if (scheme && !/^https?$/i.test(scheme)) return undefined
  const host = isIPv6(authority) ? `[${authority}]` : authority.replace(/^(?=:|$)/, '127.0.0.1')
  const port = scheme || /:\d+$/.test(host) ? '' : `:${PORT}`
  const address = `${scheme ?? 'http'}://${host}${port}${path}`
  if (!URL.canParse(address)) return undefined
  const url = new URL(address)
  url.hostname = LOOPBACK_FOR[url.hostname] ?? url.hostname
  return url.href.replace(/\/+$/, '')
}

export function isOllamaCloud(url: string | undefined): boolean {
  return url !== undefined && new URL(url).origin === CLOUD
}
