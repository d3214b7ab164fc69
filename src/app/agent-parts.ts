import type { AgentOptions } from '../agent/agent.ts'
import { LaterReplies } from '../agent/later-replies.ts'
import { Messenger } from '../agent/messenger.ts'
import { Neighbours } from '../agent/neighbours.ts'
import { Replays } from '../agent/replays.ts'
import { Approvals } from '../approvals/approvals.ts'
import { AuditLog } from '../history/audit-log.ts'
import { Conversations } from '../memory/conversations.ts'
import { Mesh, type MeshSettings } from '../mesh/mesh.ts'
import { Topic } from '../runtime/topic.ts'
import type { Records } from './records.ts'
import type { Secrets } from './secrets.ts'

/** The services behind the agent's core that outlive a reload. */
export function agentParts(
  id: string,
  settings: MeshSettings,
  secrets: Secrets,
  records: Records,
): AgentOptions {
  const { identity, ownerKey, meshKey } = secrets
  const [approvals, audit] = [new Approvals(records), new AuditLog(records)]
  const mesh = new Mesh({
    ...records,
    id,
    role: 'agent',
    privateKey: identity.privateKey,
    ownerKey,
    meshKey,
    settings,
    approvals,
  })
  return {
    ...records,
    mesh,
    approvals,
    audit,
    neighbours: new Neighbours(mesh, new Messenger({ ...records, mesh, audit })),
    conversations: new Conversations(records),
    answered: new Topic(records.log),
    replays: new Replays(records),
    laterReplies: new LaterReplies({ ...records, mesh }),
  }
}
