/** Pairs an output with its sensor: a relay that pulses a garage door cannot tell if the door is open. */
import { rootOf, wordsOf } from '../words.ts'
import { opens } from './labels.ts'
import type { BaseProfile, OutputConfig } from './profile.ts'

/** These words name a device's role, and not the thing that the relay and the sensor both belong to. */
const ROLES = new Set(
  wordsOf(`relay opener sensor contact reed state status position open
    реле привод датчик геркон контакт состояние положение`).map(rootOf),
)

/** The input that senses the thing which this output moves. */
export function ownSensorOf(
  { sensors }: Pick<BaseProfile, 'sensors'>,
  output: OutputConfig,
): string | undefined {
  const inputs = sensors.flatMap(({ channels, names }) =>
    channels
      .filter(({ binary, quantity }) => binary && ['contact', 'state'].includes(quantity))
      .map(({ id, names: own }) => ({
        id,
        things: thingsIn([id, ...own, ...(channels.length === 1 ? names : [])]),
      })),
  )
  const names = [output.id, ...output.names]
  const moved = thingsIn(names)
  const sensing = (fits: (sensed: Thing, thing: Thing) => boolean): string[] =>
    inputs
      .filter(({ things }) => things.some(sensed => moved.some(thing => fits(sensed, thing))))
      .map(({ id }) => id)
  const [same] = sensing((sensed, thing) => isPartOf(sensed, thing) && isPartOf(thing, sensed))
  // No two devices may share a name, so the sensor of a "garage door" is often just "garage" or "door".
  const [partly, another] = opens(names) ? sensing(isPartOf) : []
  return same ?? (another ? undefined : partly)
}

/** The roots of a name's words. */
type Thing = readonly string[]

function thingsIn(names: readonly string[]): Thing[] {
  return names
    .map(name =>
      wordsOf(name)
        .map(rootOf)
        .filter(root => !ROLES.has(root)),
    )
    .filter(roots => roots.length > 0)
}

function isPartOf(part: Thing, whole: Thing): boolean {
  return part.every(root => whole.includes(root))
}
