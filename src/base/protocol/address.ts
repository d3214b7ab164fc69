import { isIPv6 } from 'node:net'

export interface Address {
  readonly host: string
  readonly port: number
}

export function hostAndPort({ host, port }: Address): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`
}

/** With no port, an `https:` address means 443 and any other `defaultPort`. */
export function addressOf(url: string, defaultPort: number): Address {
  const { hostname, port, protocol } = new URL(url)
  // URL drops a port that is the scheme's default.
  const written = Number(port || /^[^/]*\/\/[^/]*:(\d+)(\/|$)/.exec(url)?.[1])
  return {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: written || (protocol === 'https:' ? 443 : defaultPort),
  }
}

export function isLoopback(host: string): boolean {
  return /^(127(\.\d+){3}|localhost|::1)$/.test(host)
}

/** A link-local address means nothing without its interface, so it cannot be kept or passed on. */
export function isLinkLocal(host: string): boolean {
  return /^fe80:/i.test(host)
}
