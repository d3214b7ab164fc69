/** A text as it is spelled inside a JSON string, for finding it in stored JSON. */
export function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}
