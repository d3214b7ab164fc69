import type { BaseProfile, ChannelConfig, OutputConfig, SensorConfig } from '../../base/profile/profile.ts'
import { HerculesError } from '../../base/errors.ts'
import { nearest } from '../../base/nearest.ts'
import type { Term } from './expression.ts'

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
      throw new HerculesError('UNKNOWN_CHANNEL', `"${name}" is an output. Name a sensor's channel here.`)
    }
    return this.#channels.get(name.toLowerCase()) ?? this.#noChannel(name, [])
  }

  output(id: string): OutputConfig {
    const output = this.#outputs.get(id)
    if (output) return output
    const cause = this.has(id) ? `"${id}" is a sensor and cannot be switched.` : `There is no output "${id}".`
    throw new HerculesError('UNKNOWN_OUTPUT', `${cause} ${suggest(id, [...this.#outputs.keys()])}`)
  }

  #noChannel(name: string, others: Iterable<string>): never {
    const lower = name.toLowerCase()
    const channels = [...this.#channels.keys()]
    const related = channels.filter(id => id.startsWith(`${lower}.`) || id.endsWith(`.${lower}`))
    const subtracts = [...channels, ...this.#outputs.keys()].some(id => lower.startsWith(`${id}-`))
    const fix =
      related.length > 0 ? `Write ${related.join(' or ')}.` : suggest(lower, [...channels, ...others])
    const hint = subtracts ? ' To subtract, put spaces around the minus.' : ''
    throw new HerculesError('UNKNOWN_CHANNEL', `There is no channel "${name}". ${fix}${hint}`)
  }
}

function suggest(name: string, known: readonly string[]): string {
  const near = nearest(name, known)
  if (near !== undefined) return `Did you mean ${near}?`
  if (known.length === 0) return 'Add it under devices.'
  return `Write one of: ${known.slice(0, LISTED).join(', ')}${known.length > LISTED ? ', …' : '.'}`
}
