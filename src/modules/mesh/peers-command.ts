import type { Reason } from './forwarding/router.ts'
import type { PeersView } from './peers/view.ts'
import { required } from '../../cli/arguments.ts'
import { remoteVerb } from '../../cli/client.ts'
import { printEither, table, usageError } from '../../cli/terminal.ts'

const NONE_FOUND = `No peers found.
mDNS does not cross subnets or VPNs, and guest Wi-Fi often blocks it. List addresses under mesh.peers, or use a hub.`

const STANDINGS = {
  member: 'trusted (mesh key)',
  approved: 'trusted (approved)',
  stranger: 'not trusted',
  revoked: 'revoked',
  impostor: 'NOT TRUSTED: its id is taken',
  twin: 'A COPY OF THIS CARD',
}

export async function main(args: string[]): Promise<number> {
  const { verb, rest, json, call } = remoteVerb(args, Infinity)
  const peer = (): string => `/api/peers/${encodeURIComponent(required(rest[0], 'ID'))}`
  switch (verb) {
    case 'list':
      return printEither(json, await call<PeersView>('GET', '/api/peers'), describe)
    case 'approve': {
      const reply = await call('POST', `${peer()}/approve`, { fingerprint: required(rest[1], 'FINGERPRINT') })
      return printEither(json, reply, () => `${rest[0]} is trusted here. Approve this agent there too.`)
    }
    case 'revoke':
      return printEither(
        json,
        await call<{ holdsMeshKey: boolean }>('POST', `${peer()}/revoke`),
        ({ holdsMeshKey }) => {
          const warning =
            ' It has the mesh key, and could come back under a new id: run `hercules-edge keys rotate`.'
          return `${rest[0]} is no longer trusted here.${holdsMeshKey ? warning : ''}`
        },
      )
    case 'forget':
      return printEither(
        json,
        await call('DELETE', peer()),
        () => `${rest[0]} is forgotten, and its id is free.`,
      )
    case 'explain': {
      const message = required(rest.join(' ') || undefined, 'TEXT')
      const reply = await call<{ outcome: string; reasons: Reason[] }>('POST', '/api/mesh/explain', {
        message,
      })
      return printEither(json, reply, ({ outcome, reasons }) =>
        `Outcome, if no local skill understands it: ${outcome}\n${table(reasons.map(({ id, match, why }) => [id, match ?? '-', why]))}`.trim(),
      )
    }
    default:
      throw usageError(`There is no "peers ${verb}".`)
  }
}

function describe({ self, peers, silent }: PeersView): string {
  const rows = peers.map(({ agentId, role, online, standing, cloned, fingerprint, links }) => [
    agentId,
    role,
    online ? 'online' : 'offline',
    STANDINGS[standing] + (cloned && standing !== 'twin' ? ', CLONED' : ''),
    fingerprint.slice(0, 16),
    links[0] ? `${links[0].url} (${links[0].sources.join(', ')})` : '',
  ])
  return [
    `This is ${self.agentId}, fingerprint ${self.fingerprint}${self.hasMeshKey ? '' : '. It has no mesh key'}.`,
    table(rows) || NONE_FOUND,
    ...silent.map(({ url, problem }) => `Nobody answers at ${url}: ${problem ?? 'not tried yet'}`),
  ].join('\n')
}
