import type { MqttConfig } from './config.ts'

type Leaf = 'state' | 'availability' | 'attributes' | 'level' | 'set' | 'level/set'

/** Where one agent's messages go. */
export class Topics {
  readonly root: string
  readonly status: string
  readonly refusal: string
  readonly discovery: string
  /** Home Assistant says `online` here when it has started. */
  readonly birth: string

  constructor({ prefix, discoveryPrefix }: MqttConfig, agentId: string) {
    this.root = `${prefix}/${agentId}`
    this.status = `${this.root}/status`
    this.refusal = `${this.root}/refusal`
    this.discovery = `${discoveryPrefix}/device/hercules_${plainId(agentId)}/config`
    this.birth = `${discoveryPrefix}/status`
  }

  of(id: string, leaf: Leaf): string {
    return `${this.root}/${id}/${leaf}`
  }

  isCommand(topic: string): boolean {
    return topic.startsWith(`${this.root}/`) && topic.endsWith('/set')
  }
}

/** Discovery ids are ASCII. Ours have no capitals, so two never come out the same. */
export function plainId(id: string): string {
  return id.replace(/[^a-z\d_-]/gu, sign => `U${sign.codePointAt(0)?.toString(16).padStart(5, '0')}`)
}
