import type * as v from 'valibot'
import { integer, list, optional, scalar, section, text } from '../../base/profile/fields.ts'
import type { NamedSection } from '../../base/profile/section.ts'
import { HerculesError } from '../../base/errors.ts'
import { texts } from './config-texts.ts'

export const HTTPS_TROUBLE = 'dashboard:https'

/** A host is normalised as a browser writes it: in lower case, in punycode, and without port 443. */
const host = scalar('a host name', value => {
  const url = /^[^\s/@?#*\\]+$/.test(value) && URL.parse(`https://${value}`)
  if (url) return url.host
  throw new HerculesError('BAD_HOST', texts.badHost)
})

const file = text({ maxLength: 1000 })

const schema = optional(
  section({
    hosts: optional(list(host), []),
    tls: optional(section({ cert: file, key: file, port: optional(integer({ min: 0, max: 65_535 })) })),
  }),
  {},
)

export type TlsConfig = NonNullable<v.InferOutput<typeof schema>['tls']>

export const dashboardSection: NamedSection<v.InferOutput<typeof schema>> = { key: 'dashboard', schema }
