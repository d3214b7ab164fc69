import type { Entity, EntityKind, Property } from '../../control/entities/entity.ts'
import { gauge, type Sample, seconds } from './exposition.ts'

/** One gauge for each property of a kind. */
export function entityMetrics({ noun }: EntityKind, entities: readonly Entity[]): string[] {
  const gauges = new Map<string, { help: string; samples: Sample[] }>()
  for (const entity of entities) {
    const state = entity.state()
    for (const property of entity.properties) {
      const name = `hercules_${noun}_${nameOf(property)}`
      const family = gauges.get(name) ?? { help: property.meaning, samples: [] }
      family.samples.push(...samplesOf(property, state[property.key], { [noun]: entity.id }))
      gauges.set(name, family)
    }
  }
  return [...gauges].map(([name, { help, samples }]) => gauge(name, help, samples))
}

/** Prometheus wants the base unit at the end of a name. */
function nameOf({ key, type }: Property): string {
  const name = key.replace(/Ms$/, 'Seconds').replace(/[A-Z]/g, letter => `_${letter.toLowerCase()}`)
  return type === 'share' ? `${name}_ratio` : name
}

function samplesOf(
  { key, type, choices, quantity, unit }: Property,
  value: unknown,
  labels: Sample[0],
): Sample[] {
  if (choices && typeof value === 'string')
    return Object.keys(choices).map(choice => [{ ...labels, [key]: choice }, choice === value])
  if (typeof value !== 'number' && typeof value !== 'boolean') return []
  const measure = { ...(quantity && { quantity }), ...(unit !== undefined && { unit }) }
  return [[{ ...labels, ...measure }, type === 'duration' ? seconds(Number(value)) : value]]
}
