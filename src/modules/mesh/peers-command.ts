import type { Reason } from './forwarding/router.ts'
import type { PeersView } from './peers/view.ts'
import { required } from '../../cli/arguments.ts'
import { remoteVerb } from '../../cli/client.ts'
import { table, usageError } from '../../cli/terminal.ts'

const NONE_FOUND = `No peers found.
mDNS does not cross subnets or VPNs, and guest Wi-Fi often blocks it. List addresses under mesh.peers, or use a hub.`

const HOLDS_KEY = ' It has the mesh key, and could come back under a new id: run `hercules-edge keys rotate`.'

const STANDINGS = {
  member: 'trusted (mesh key)',
  approved: 'trusted (approved)',
  stranger: 'not trusted',
  revoked: 'revoked',
  impostor: 'NOT TRUSTED: its id is taken',
  twin: 'A COPY OF THIS CARD',
}

type Explanation = { outcome: string; reasons: Reason[] }

export async function main(args: string[]): Promise<number> {
  const { verb, rest, call, show } = remoteVerb(args, Infinity)
  const peer = (): string => `/api/peers/${encodeURIComponent(required(rest[0], 'ID'))}`
  switch (verb) {
    case 'list':
      return show(await call<PeersView>('GET', '/api/peers'), describe)
    case 'approve': {
      const reply = await call('POST', `${peer()}/approve`, { fingerprint: required(rest[1], 'FINGERPRINT') })
      return show(reply, () => `${rest[0]} is trusted here. Approve this agent there too.`)
    }
    case 'revoke': {
      const reply = await call<{ holdsMeshKey: boolean }>('POST', `${peer()}/revoke`)
      return show(reply, () => `${rest[0]} is no longer trusted here.${reply.holdsMeshKey ? HOLDS_KEY : ''}`)
    }
    case 'forget':
      return show(await call('DELETE', peer()), () => `${rest[0]} is forgotten, and its id is free.`)
    case 'explain': {
      const message = required(rest.join(' ') || undefined, 'TEXT')
      return show(await call<Explanation>('POST', '/api/mesh/explain', { message }), explain)
    }
    default:
      throw usageError(`There is no "peers ${verb}".`)
  }
}

function explain({ outcome, reasons }: Explanation): string {
  const rows = reasons.map(({ id, match, why }) => [id, match ?? '-', why])
  return `Outcome, if no local skill understands it: ${outcome}\n${table(rows)}`.trim()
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
