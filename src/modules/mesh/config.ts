import * as v from 'valibot'
import {
  choice,
  flag,
  id,
  integer,
  list,
  must,
  optional,
  scalar,
  secret,
  section,
  text,
  url,
} from '../../base/profile/fields.ts'
import type { NamedSection, SectionProblem } from '../../base/profile/section.ts'
import { HerculesError } from '../../base/errors.ts'
import { texts } from './texts.ts'

/** Accepts `shed.local`, `10.0.0.7:8421` or a full URL. */
export const nodeAddress = scalar('an address', value => {
  const full = value.includes('://') ? value : `http://${value}`
  if (/^https?:\/\/[^@\s]+$/i.test(full) && URL.canParse(full)) return full
  throw new HerculesError('BAD_URL', texts.notAnAddress)
})

const natsServer = v.pipe(
  url(['nats', 'tls']),
  must(value => /^\w+:\/\/[^@/\s]+\/?$/.test(value), 'BAD_URL', texts.badNatsServer),
)

const nats = section({
  /** The servers are tried in this order. A cluster's other nodes are used only if they are listed. */
  servers: v.pipe(
    list(natsServer),
    must(all => all.length > 0, 'BAD_VALUE', texts.noServers),
    must(all => all.length <= 16, 'TOO_MANY', texts.manyServers),
  ),
  token: optional(secret()),
  user: optional(text()),
  password: optional(secret()),
  /** This begins every subject, so that several meshes can share a server. */
  prefix: optional(id(), 'hercules'),
})

const meshSchema = optional(
  section({
    mdns: optional(flag(), true),
    peers: optional(
      v.pipe(
        list(nodeAddress),
        must(all => all.length <= 100, 'TOO_MANY', texts.manyPeers),
      ),
      [],
    ),
    /** The owner's consent: which trusted peers may be sent a sentence. `all`, `none`, or ids. */
    ask: optional(list(v.pipe(text({ maxLength: 64 }), v.toLowerCase())), ['all']),
    /** Whether a sentence that nobody's skills understand may go to a peer's model. */
    borrowModels: optional(flag(), false),
    group: optional(id()),
    /** How to reach a peer that offers more than one way. */
    prefer: optional(choice(['https', 'grpc', 'nats']), 'https'),
    grpc: optional(section({ port: integer({ min: 0, max: 65_535 }) })),
    nats: optional(nats),
  }),
  {},
)

export type MeshConfig = v.InferOutput<typeof meshSchema>
export type NatsConfig = v.InferOutput<typeof nats>

export const meshSection: NamedSection<MeshConfig> = {
  key: 'mesh',
  needsRestart: ['mdns', 'grpc', 'nats', 'group'],
  schema: meshSchema,
  check,
}

function check(config: MeshConfig): SectionProblem[] {
  const { prefer } = config
  const { token, user, password } = config.nats ?? {}
  const problems: SectionProblem[] = []
  if (prefer !== 'https' && !config[prefer]) {
    problems.push({ path: ['mesh', 'prefer'], code: 'BAD_VALUE', message: texts.notSetUp({ name: prefer }) })
  }
  if (!user !== !password || (token && user)) {
    problems.push({ path: ['mesh', 'nats'], code: 'BAD_VALUE', message: texts.tokenOrUser })
  }
  return problems
}
