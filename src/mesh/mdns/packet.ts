/** Packets as bonjour-service decodes them, narrowed to the kinds of record that we read. */
export type DnsRecord = { readonly name: string; readonly ttl: number; readonly flush?: boolean } & (
  | { readonly type: 'PTR' | 'A' | 'AAAA'; readonly data: string }
  | { readonly type: 'SRV'; readonly data: { readonly port: number; readonly target: string } }
  | { readonly type: 'TXT'; readonly data: readonly Buffer[] }
)

export interface Question {
  readonly name: string
  readonly type: string
}

export interface Packet {
  readonly type: 'query' | 'response'
  readonly id?: number
  readonly questions?: readonly Question[]
  readonly answers?: readonly DnsRecord[]
  readonly additionals?: readonly DnsRecord[]
}

export interface Sender {
  readonly address: string
  readonly port: number
}

export const MDNS_PORT = 5353

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase()
}
