import type { BaseProfile, ChannelConfig, OutputConfig, SensorConfig } from '../../base/profile/profile.ts'
import { HerculesError } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import type { Term } from './expression.ts'
import type { Text } from '../../base/messages.ts'
import { joined } from '../../base/texts.ts'
import { texts } from './texts.ts'

const LISTED = 12

/** The channels and outputs that rules can name, in any letter case. */
export class Names {
  readonly addedSteps: BaseProfile['addedSteps']
  readonly devices: Pick<BaseProfile, 'sensors' | 'outputs'>
  readonly #channels = new Map<string, { channel: ChannelConfig; sensor: SensorConfig }>()
  readonly #outputs: ReadonlyMap<string, OutputConfig>

  constructor({ sensors, outputs, addedSteps }: Pick<BaseProfile, 'sensors' | 'outputs' | 'addedSteps'>) {
    this.addedSteps = addedSteps
    this.devices = { sensors, outputs }
    for (const sensor of sensors) {
      for (const channel of sensor.channels) this.#channels.set(channel.id.toLowerCase(), { channel, sensor })
    }
    this.#outputs = new Map(outputs.map(output => [output.id, output]))
  }

  has(name: string): boolean {
    return this.#channels.has(name.toLowerCase()) || this.#outputs.has(name.toLowerCase())
  }

  /** The present value of a channel, or the state of an output. */
  term(name: string): Term {
    const output = this.#outputs.get(name.toLowerCase())?.id
    if (output !== undefined) return { kind: 'output', output, text: output }
    const { channel } = this.#channels.get(name.toLowerCase()) ?? this.#noChannel(name, this.#outputs.keys())
    return { kind: 'channel', channel, text: channel.id }
  }

  source(name: string): { channel: ChannelConfig; sensor: SensorConfig } {
    if (this.#outputs.has(name.toLowerCase())) {
      throw new HerculesError('UNKNOWN_CHANNEL', texts.isOutput({ name }))
    }
    return this.#channels.get(name.toLowerCase()) ?? this.#noChannel(name, [])
  }

  output(id: string): OutputConfig {
    const output = this.#outputs.get(id)
    if (output) return output
    const cause = this.has(id) ? texts.isSensor({ id }) : texts.noOutput({ id })
    throw new HerculesError('UNKNOWN_OUTPUT', joined([cause, suggest(id, [...this.#outputs.keys()])]))
  }

  #noChannel(name: string, others: Iterable<string>): never {
    const lower = name.toLowerCase()
    const channels = [...this.#channels.keys()]
    const related = channels.filter(id => id.startsWith(`${lower}.`) || id.endsWith(`.${lower}`))
    const subtracts = [...channels, ...this.#outputs.keys()].some(id => lower.startsWith(`${id}-`))
    const fix = related.length > 0 ? texts.related({ related }) : suggest(lower, [...channels, ...others])
    const hint = subtracts ? [texts.subtract] : []
    throw new HerculesError('UNKNOWN_CHANNEL', joined([texts.noChannel({ name }), fix, ...hint]))
  }
}

function suggest(name: string, known: readonly string[]): Text {
  const near = nearest(name, known)
  if (near !== undefined) return texts.near({ near })
  if (known.length === 0) return texts.addDevice
  return texts.oneOf({ known: known.slice(0, LISTED), more: known.length > LISTED })
}
