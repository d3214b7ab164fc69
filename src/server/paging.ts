/** How every long list is served: `limit` entries, and a `next` URL for those that follow. */
import * as v from 'valibot'
import type { Positioned, Slice } from '../base/slice.ts'
import { type Call, count } from './route.ts'

const NOT_A_POSITION = 'Take it from the "next" of the page before'

const position = v.pipe(v.string(), v.regex(/^\d{1,15}$/, NOT_A_POSITION), v.transform(Number))

/** Returns the schema entries for a list's paging parameters. */
export function paging(
  most: number,
  usual: number,
): { limit: ReturnType<typeof count>; after: v.OptionalSchema<typeof position, undefined> } {
  return { limit: count(most, usual), after: v.optional(position) }
}

/** Reads one entry more than was asked for, which shows whether there is a next page. */
export async function pageOf<Item>(
  { query: { limit, after }, origin, url }: Call<Slice>,
  read: (slice: Slice) => Positioned<Item>[] | Promise<Positioned<Item>[]>,
): Promise<{ items: Item[]; next: string | null }> {
  const found = await read({ limit: limit + 1, after })
  const shown = found.slice(0, limit)
  const next = new URL(url, origin)
  next.searchParams.set('after', String(shown.at(-1)?.position))
  return { items: shown.map(({ item }) => item), next: found.length > limit ? next.href : null }
}
