import { keepNewest } from '../../base/bounded.ts'

/** Keeps the last few results of `compute`. */
export function remembering<Value>(size: number, compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, { readonly value: Value }>()
  return key => {
    const hit = known.get(key)
    if (hit) return hit.value
    const value = compute(key)
    known.set(key, { value })
    keepNewest(known, size)
    return value
  }
}
