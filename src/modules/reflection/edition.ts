import type { Version } from '../skill-packages/api.ts'

/** Names one version of a package for good. Its number alone comes again if the package is removed and added. */
export function editionOf(name: string, { version, at }: Version): string {
  return `${name} ${version} ${at}`
}
