/** A sentence must point at one thing, so no two devices or channels may answer to the same words. */
import { fold } from '../language.ts'
import type { Path, Problems } from './problems.ts'
import type { BaseProfile } from './profile.ts'
import { texts } from './texts.ts'

interface Label {
  readonly text: string
  /** The id of a device, or of one of its several channels. */
  readonly owner: string
  readonly path: Path
}

export function checkNames({ sensors, outputs }: BaseProfile, problems: Problems): void {
  const devices = [...sensors, ...outputs]
  const ids = devices.map(({ id }) => ({ text: id, owner: id, path: ['devices', id] }))
  const channels = sensors.flatMap(sensor => sensor.channels).filter(({ id, device }) => id !== device)
  const names = [
    ...devices.flatMap(({ id, names }) => labels(id, names, ['devices', id])),
    ...channels.flatMap(({ id, names, device, reading }) =>
      labels(id, names, ['devices', device, 'channels', reading]),
    ),
  ]
  const asWritten = (a: Label, b: Label): number =>
    problems.compare(problems.placeOf(a.path), problems.placeOf(b.path))
  const owners = new Map<string, string[]>()
  // Ids are taken first, so that a clash is reported at the name, which is easier to change.
  for (const { text, owner, path } of [...ids.sort(asWritten), ...names.sort(asWritten)]) {
    const spoken = fold(text).replace(/[\s_-]+/g, ' ')
    const earlier = owners.get(spoken) ?? []
    const rival = earlier.find(other => !related(other, owner))
    if (rival === undefined) owners.set(spoken, [...new Set([...earlier, owner])])
    else problems.add(path, { code: 'NAME_TAKEN', message: texts.nameTaken({ text, rival }) })
  }
}

function labels(owner: string, names: readonly string[], path: Path): Label[] {
  return names.map((text, index) => ({ text, owner, path: [...path, 'names', index] }))
}

/** Whether two ids name the same thing, or a device and one of its own channels. */
function related(a: string, b: string): boolean {
  return a === b || a.startsWith(`${b}.`) || b.startsWith(`${a}.`)
}
