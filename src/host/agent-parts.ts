import type { AgentOptions } from '../assistant/agent.ts'
import { LaterReplies } from '../assistant/later-replies.ts'
import { Messenger } from '../modules/mesh/forwarding/messenger.ts'
import { Neighbours } from '../modules/mesh/forwarding/neighbours.ts'
import { Replays } from '../assistant/replays.ts'
import { Approvals } from '../access/approvals.ts'
import { AuditLog } from '../access/audit-log.ts'
import { Conversations } from '../assistant/conversations.ts'
import { Mesh, type MeshSettings } from '../modules/mesh/mesh.ts'
import { Topic } from '../base/topic.ts'
import type { Records } from '../control/records.ts'
import type { Secrets } from '../access/secrets.ts'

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
