import { isAbsolute } from 'node:path'
import * as v from 'valibot'
import { mqttTopic } from '../../hardware/drivers/support/mqtt-topic.ts'
import { id, list, must, optional, scalar, section, text, url } from '../../base/profile/fields.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import type { NamedSection, SectionProblem } from '../../base/profile/section.ts'
import { HerculesError, textOf } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import { readTextFile } from '../../base/text-file.ts'
import type { Text } from '../../base/messages.ts'
import { texts as problemTexts } from '../../base/profile/texts.ts'
import { texts } from './config-texts.ts'

const ALL = 'all'
const MAX_CA_BYTES = 1_000_000

const broker = v.pipe(
  url(['mqtt', 'mqtts']),
  must(value => /^\w+:\/\/[^@/?#\s]+\/?$/.test(value), 'BAD_URL', texts.badBroker),
)

/** Unlike a key, a password is made up by a person, so it may have any alphabet and spaces. */
const password = v.pipe(
  scalar('a password', value => {
    if (/^\P{Cc}{1,1024}$/u.test(value)) return value
    throw new HerculesError('BAD_SECRET', texts.badPassword)
  }),
  v.metadata({ secret: true }),
)

const prefix = v.pipe(
  mqttTopic(),
  must(value => /^[^$/](.*[^/])?$/.test(value), 'BAD_TOPIC', texts.badPrefix),
)

const mqtt = section({
  url: broker,
  user: optional(text()),
  password: optional(password),
  /** The file of a private certificate authority, trusted in place of the public ones. */
  ca: optional(text({ maxLength: 1000 })),
  /** The outputs that anyone who can publish on the broker may switch, or `all`. */
  outputs: optional(list(id()), []),
  prefix: optional(prefix, 'hercules'),
  discoveryPrefix: optional(prefix, 'homeassistant'),
})

export type MqttConfig = v.InferOutput<typeof mqtt>

export const mqttSection: NamedSection<MqttConfig | undefined> = {
  key: 'mqtt',
  schema: optional(mqtt),
  check: (config, profile) =>
    config
      ? [...checkOutputs(config, profile), ...checkLogin(config), ...checkCa(config)]
      : checkUnused(profile),
}

export function maySwitch({ outputs }: MqttConfig, output: string): boolean {
  return outputs.includes(ALL) || outputs.includes(output)
}

export function usesTls({ url: address }: MqttConfig): boolean {
  return /^mqtts:/i.test(address)
}

export function readCa(path: string): string {
  if (!isAbsolute(path)) throw new HerculesError('BAD_CA', texts.relativeCa)
  const pem = readTextFile(path, { maxBytes: MAX_CA_BYTES })
  if (pem.includes('-----BEGIN CERTIFICATE-----')) return pem
  throw new HerculesError('BAD_CA', texts.noCertificate({ path }))
}

function checkUnused({ sensors }: BaseProfile): SectionProblem[] {
  return sensors
    .filter(({ driver }) => driver === 'mqtt')
    .map(sensor => ({
      path: ['devices', sensor.id, 'driver'],
      code: 'NO_BROKER',
      message: texts.noBroker,
    }))
}

function checkOutputs(config: MqttConfig, profile: BaseProfile): SectionProblem[] {
  const known = [ALL, ...profile.outputs.map(output => output.id)]
  return config.outputs.flatMap((output, index) => {
    if (known.includes(output)) return []
    const fix = problemTexts.meant({ near: nearest(output, known), choices: known.join(', ') })
    const message = problemTexts.noOutput({ name: output, fix })
    return { path: ['mqtt', 'outputs', index], code: 'UNKNOWN_NAME', message }
  })
}

function checkLogin(config: MqttConfig): SectionProblem[] {
  if (config.password === undefined || config.user !== undefined) return []
  return [{ path: ['mqtt', 'password'], code: 'MISSING_KEY', message: texts.noUser }]
}

function checkCa(config: MqttConfig): SectionProblem[] {
  if (config.ca === undefined) return []
  const problem = (message: Text): SectionProblem[] => [{ path: ['mqtt', 'ca'], code: 'BAD_CA', message }]
  if (!usesTls(config)) return problem(texts.notEncrypted)
  try {
    readCa(config.ca)
    return []
  } catch (error) {
    return problem(textOf(error))
  }
}
