/** Orders ids, which are lower-case ASCII. `localeCompare` would map 2 MB of collation tables for it. */
export function alphabetically(a: string, b: string): number {
  return a < b ? -1 : Number(a > b)
}
