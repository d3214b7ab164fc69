/**
 * Profiles, scripts, dashboards and stored data rely on the names in expected/. Add a line there by hand for
 * each new name. Changing or removing a line breaks somebody, and needs an upgrade step in the changelog.
 */
import { readFileSync } from 'node:fs'

export const pinned = (file: string) => readFileSync(new URL(`expected/${file}`, import.meta.url), 'utf8')

export function assertPinned(t, file: string, lines: string[]) {
  t.equal(`${lines.join('\n').trimEnd()}\n`, pinned(file), `the names are those in expected/${file}`)
}

/** A JSON Schema's properties in alphabetical order, with `?` after the optional ones. */
export function propertiesOf(schema): string {
  if (schema.items) return propertiesOf(schema.items)
  const options = schema.anyOf ?? schema.oneOf
  if (options) return options.map(propertiesOf).filter(Boolean).join(' | ')
  const { properties = {}, required = [] } = schema
  const names = Object.keys(properties)
    .sort()
    .map(name => `${name}${required.includes(name) ? '' : '?'} ${propertiesOf(properties[name])}`.trim())
  return names.length > 0 ? `{ ${names.join(', ')} }` : ''
}
