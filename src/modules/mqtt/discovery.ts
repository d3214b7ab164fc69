/** The agent as one Home Assistant device. */
import { type Text, word } from '../../base/messages.ts'
import { VERSION } from '../../base/package.ts'
import type { AgentConfig } from '../../base/profile/profile.ts'
import {
  type Component,
  type Entity,
  type Fields,
  type Property,
  shownProperties,
} from '../../control/entities/entity.ts'
import { binaryClass, numericClass } from './classes.ts'
import { maySwitch, type MqttConfig } from './config.ts'
import { texts } from './texts.ts'
import { plainId, Topics } from './topics.ts'

const PRODUCT = 'Hercules Edge'

/** A component as it is published. */
export interface Announced {
  readonly platform: string
  readonly availability?: readonly { readonly topic: string }[]
  readonly [option: string]: unknown
}

export interface Discovery {
  readonly device: object
  readonly origin: object
  readonly components: Readonly<Record<string, Announced>>
}

interface Described {
  readonly agentId: string
  readonly agent: AgentConfig
  readonly simulated: boolean
  readonly entities: readonly Entity[]
  readonly config: MqttConfig
}

export function discoveryOf({ agentId, agent, simulated, entities, config }: Described): Discovery {
  const { language } = agent
  const topics = new Topics(config, agentId)
  const refusal: Component = {
    id: '/refusal',
    name: word(texts.lastRefusal, language),
    platform: 'sensor',
    state_topic: topics.refusal,
    entity_category: 'diagnostic',
  }
  const all = [
    ...entities.flatMap(entity => componentsOf(entity, maySwitch(config, entity.id), topics, language)),
    ...(entities.some(({ kind }) => kind.commands) ? [refusal] : []),
  ]
  const components = all.map(({ id, name, ...options }): [string, Announced] => [
    // The key includes the platform, since a change of platform removes one entity and adds another.
    `${options.platform}-${plainId(id)}`,
    {
      name: name.charAt(0).toUpperCase() + name.slice(1),
      unique_id: `hercules/${agentId}/${id}`,
      availability: [{ topic: topics.status }],
      ...options,
    },
  ])
  return {
    device: {
      identifiers: [`hercules/${agentId}`],
      name: simulated ? word(texts.simulated({ name: agent.name }), language) : agent.name,
      model: simulated ? `${PRODUCT} (simulated)` : PRODUCT,
      sw_version: VERSION,
    },
    origin: { name: PRODUCT, sw_version: VERSION },
    components: Object.fromEntries(components),
  }
}

function componentsOf(entity: Entity, mayCommand: boolean, topics: Topics, language: string): Component[] {
  const { id, kind, label, properties } = entity
  const part = (key: string, text: Text): Pick<Component, 'id' | 'name'> => ({
    id: `${id}/${key}`,
    name: `${word(label, language)} ${word(text, language)}`,
  })
  const whole = { id, name: word(label, language), json_attributes_topic: topics.of(entity, 'attributes') }
  const measured = entity.reading && {
    availability: [{ topic: topics.status }, { topic: topics.of(entity, 'availability') }],
    availability_mode: 'all',
  }
  const values = shownProperties(entity).map(property => ({
    ...(property === properties[0] ? whole : part(property.key, property.label ?? property.key)),
    state_topic: topics.stateOf(entity, property),
    ...measured,
    ...(mayCommand && property.settable
      ? { ...settableOptions(property), command_topic: topics.commandOf(entity, property) }
      : readOnlyOptions(entity, property)),
  }))
  const buttons = ((mayCommand && kind.commands?.buttons) || []).map(button => ({
    ...part(button.id, button.label),
    platform: 'button',
    command_topic: topics.of(entity, 'set'),
    payload_press: JSON.stringify(button.input),
  }))
  const plain = [...values, ...buttons]
  return entity.homeAssistant?.components?.(plain) ?? plain
}

type Options = Fields & Pick<Component, 'platform'>

const UNITS: Partial<Record<Property['type'], string>> = { share: '%', duration: 's' }

function readOnlyOptions(entity: Entity, property: Property): Options {
  const { type, unit = UNITS[type], decimals } = property
  if (type === 'flag') return { platform: 'binary_sensor', device_class: binaryClass(entity, property) }
  if (type === 'choice' || type === 'text') return { platform: 'sensor' }
  return { platform: 'sensor', ...numericClass({ ...property, unit }), suggested_display_precision: decimals }
}

function settableOptions({ type, unit = UNITS[type], choices = {}, settable }: Property): Options {
  if (type === 'flag') return { platform: 'switch', device_class: 'switch' }
  if (type === 'choice') return { platform: 'select', options: Object.keys(choices) }
  if (type === 'text') return { platform: 'text' }
  const bounds = type === 'share' ? { min: 0, max: 100 } : settable
  return { platform: 'number', unit_of_measurement: unit, ...bounds }
}
