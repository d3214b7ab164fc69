/** A part of a long list. A log is cut by its rows' ids, so entries that come or go meanwhile shift nothing. */
export interface Slice {
  readonly limit: number
  /** The position of the last entry that was already seen. */
  readonly after?: number | undefined
}

export interface Positioned<Item> {
  readonly position: number
  readonly item: Item
}

/** The SQL for a slice of a table, newest first. It follows a WHERE, and takes `boundsOf(slice)`. */
export function newestFirst(id: string): string {
  return `AND ${id} < :before ORDER BY ${id} DESC LIMIT :limit`
}

export function boundsOf({ limit, after }: Slice): { limit: number; before: number } {
  return { limit, before: after ?? Number.MAX_SAFE_INTEGER }
}

/** Separates the position from a row that was selected with its id `AS position`. */
export function positioned<Row extends { position: number }>({
  position,
  ...item
}: Row): Positioned<Omit<Row, 'position'>> {
  return { position, item }
}

/** Slices a list that is rebuilt each time, in which only a count can mark a place. */
export function sliceOf<Item>(all: readonly Item[], { limit, after = 0 }: Slice): Positioned<Item>[] {
  return all.slice(after, after + limit).map((item, index) => ({ position: after + index + 1, item }))
}

/** A page of a long list. */
export interface Page {
  /** The URL of the page that follows, if there is one. */
  readonly next: string | null
}
