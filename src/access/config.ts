import * as v from 'valibot'
import { choice, flag, integer, list, must, optional, section, text, url } from '../base/profile/fields.ts'
import type { BaseProfile } from '../base/profile/profile.ts'
import type { Section, SectionProblem } from '../base/profile/section.ts'
import { MEMORY_RIGHTS } from '../base/protocol/rights.ts'
import { nearest } from '../base/nearest.ts'
import { texts as problemTexts } from '../base/profile/texts.ts'
import { texts } from './texts.ts'

/** This word means "every one", in place of a caller's name or in a list. */
export const ALL = 'all'

const names = list(v.pipe(text({ maxLength: 128 }), v.toLowerCase()))

const limits = {
  requestsPerMinute: optional(integer({ min: 0 })),
  tokensPerDay: optional(integer({ min: 0 })),
}

const grant = section({
  capabilities: optional(names),
  outputs: optional(names),
  memory: optional(choice(MEMORY_RIGHTS)),
  conversations: optional(flag()),
  logs: optional(flag()),
  replyTo: optional(list(url())),
  ...limits,
})

const callerName = v.pipe(
  v.string(),
  must(name => /^[\p{L}\d_-]{1,64}$/u.test(name), 'BAD_ID', texts.badCallerName),
  v.toLowerCase(),
)
const grants = optional(v.record(callerName, grant), {})

const schema = optional(
  section({
    peers: grants,
    hubs: grants,
    keys: grants,
    owner: optional(section({ replyTo: optional(list(url())) }), {}),
    /** These limits are for all callers but the owner together. */
    total: optional(section(limits), {}),
  }),
  {},
)

export type AccessConfig = v.InferOutput<typeof schema>

/** `capabilities` gives the names that a grant may list. */
export function accessSection(capabilities: () => readonly string[]): Section<AccessConfig> {
  return { schema, check: (config, profile) => check(config, profile, capabilities()) }
}

function check(
  config: AccessConfig,
  profile: BaseProfile,
  capabilities: readonly string[],
): SectionProblem[] {
  const known = { capabilities, outputs: profile.outputs.map(output => output.id) }
  return (['peers', 'hubs', 'keys'] as const).flatMap(kind =>
    Object.entries(config[kind]).flatMap(([name, granted]) =>
      (['capabilities', 'outputs'] as const).flatMap(key =>
        (granted[key] ?? []).flatMap((item, index) => {
          // AGENT/OUTPUT names another agent's output, which cannot be checked from here.
          const remote = key === 'outputs' && /^[^/]+\/(?!all$)[^/]+$/.test(item)
          if (item === ALL || known[key].includes(item) || remote) return []
          const near = nearest(item, known[key])
          const fix = problemTexts.meant({ near, choices: [ALL, ...known[key]].join(', ') })
          const message = texts.unknownGrant({ item, fix, output: key === 'outputs' })
          return { path: ['access', kind, name, key, index], code: 'UNKNOWN_NAME', message }
        }),
      ),
    ),
  )
}
