/** The agent as one Home Assistant device. */
import { channelLabel, outputLabel } from '../../base/profile/labels.ts'
import type { BaseProfile, ChannelConfig, OutputConfig } from '../../base/profile/profile.ts'
import { type Language, languageOf } from '../../base/language.ts'
import { VERSION } from '../../base/package.ts'
import { binaryClass, numericClass, READ_ONLY_CLASSES } from './classes.ts'
import { maySwitch, type MqttConfig } from './config.ts'
import { plainId, Topics } from './topics.ts'

const PRODUCT = 'Hercules Edge'

const WORDS = {
  en: { level: 'level', refusal: 'Last refusal', simulated: '(simulated)' },
  ru: { level: 'уровень', refusal: 'Последний отказ', simulated: '(симуляция)' },
}

export interface Component {
  readonly platform: string
  readonly availability?: readonly { readonly topic: string }[]
  readonly [option: string]: unknown
}

export interface Discovery {
  readonly device: object
  readonly origin: object
  readonly components: Readonly<Record<string, Component>>
}

export interface Described {
  readonly agentId: string
  readonly simulated: boolean
  readonly profile: BaseProfile
  readonly config: MqttConfig
}

/** `id` is unique within the agent, and never changes: Home Assistant keeps an entity's history by it. */
interface Entity extends Component {
  readonly id: string
  readonly name: string
}

interface Context extends Described {
  readonly topics: Topics
  readonly language: Language
}

export function discoveryOf(described: Described): Discovery {
  const { agentId, simulated, profile, config } = described
  const topics = new Topics(config, agentId)
  const language = languageOf(profile.agent.name)
  const context = { ...described, topics, language }
  const entities = [
    ...profile.sensors.flatMap(({ channels }) => channels.map(channel => channelEntity(channel, context))),
    ...profile.outputs.flatMap(output => outputEntities(output, context)),
    ...(profile.outputs.length > 0 ? [refusalEntity(context)] : []),
  ]
  const components = entities.map(({ id, name, ...options }): [string, Component] => [
    // With the platform, because one that changes is one entity removed and another added.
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
      name: simulated ? `${profile.agent.name} ${WORDS[language].simulated}` : profile.agent.name,
      model: simulated ? `${PRODUCT} ${WORDS.en.simulated}` : PRODUCT,
      sw_version: VERSION,
    },
    origin: { name: PRODUCT, sw_version: VERSION },
    components: Object.fromEntries(components),
  }
}

function channelEntity(channel: ChannelConfig, { profile, topics, language }: Context): Entity {
  const { id } = channel
  const common = {
    id,
    name: channelLabel(profile, id, language),
    state_topic: topics.of(id, 'state'),
    json_attributes_topic: topics.of(id, 'attributes'),
    availability: [{ topic: topics.status }, { topic: topics.of(id, 'availability') }],
    availability_mode: 'all',
  }
  return channel.binary
    ? { ...common, platform: 'binary_sensor', device_class: binaryClass(channel) }
    : {
        ...common,
        platform: 'sensor',
        ...numericClass(channel),
        suggested_display_precision: channel.decimals,
      }
}

function outputEntities(output: OutputConfig, { profile, config, topics, language }: Context): Entity[] {
  const { id, kind, dimmable } = output
  const name = outputLabel(profile, output, language)
  const state = {
    id,
    name,
    state_topic: topics.of(id, 'state'),
    json_attributes_topic: topics.of(id, 'attributes'),
  }
  const [levelTopic, setLevelTopic] = [topics.of(id, 'level'), topics.of(id, 'level/set')]
  const level = {
    id: `${id}/level`,
    name: `${name} ${WORDS[language].level}`,
    state_topic: levelTopic,
    unit_of_measurement: '%',
  }
  const ifDimmable = (entity: Entity): Entity[] => (dimmable ? [entity] : [])
  if (!maySwitch(config, id)) {
    return [
      { ...state, platform: 'binary_sensor', device_class: READ_ONLY_CLASSES[kind] },
      ...ifDimmable({ ...level, platform: 'sensor', state_class: 'measurement' }),
    ]
  }
  const control = { ...state, command_topic: topics.of(id, 'set') }
  if (kind === 'light') {
    const brightness = {
      brightness_state_topic: levelTopic,
      brightness_command_topic: setLevelTopic,
      brightness_scale: 100,
      // Otherwise an ON goes with every brightness.
      on_command_type: 'brightness',
    }
    return [{ ...control, platform: 'light', ...(dimmable && brightness) }]
  }
  if (kind === 'fan') {
    const speed = { percentage_state_topic: levelTopic, percentage_command_topic: setLevelTopic }
    return [{ ...control, platform: 'fan', ...(dimmable && speed) }]
  }
  return [
    { ...control, platform: 'switch', device_class: 'switch' },
    ...ifDimmable({ ...level, platform: 'number', command_topic: setLevelTopic, min: 0, max: 100 }),
  ]
}

function refusalEntity({ topics, language }: Context): Entity {
  return {
    id: '/refusal',
    name: WORDS[language].refusal,
    platform: 'sensor',
    state_topic: topics.refusal,
    entity_category: 'diagnostic',
  }
}
