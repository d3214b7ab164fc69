/** The `ollama` client, over our own HTTP: abortable, bounded in size, and without undici's memory. */
import { Ollama } from 'ollama/browser'
import { type Exchange, exchange } from './exchange.ts'

export type WithClient = <T>(call: (client: Ollama) => Promise<T>) => Promise<T>

/** The client's own `abort()` leaves a request that is not streamed running, so the signal goes to `fetch`. */
export function ollamaClient(host: string, common: Omit<Exchange, 'body'>): WithClient {
  // Failures are thrown from here, because the client would drop Retry-After and print to the console.
  const fetch = async (url: string, { body }: { body?: string }): Promise<Pick<Response, 'ok' | 'json'>> => {
    const json = await exchange(new URL(url), { ...common, body })
    return { ok: true, json: () => Promise.resolve(json) }
  }
  const client = new Ollama({ host, fetch: fetch as typeof globalThis.fetch })
  return call => withoutHeadersClass(() => call(client))
}

/**
 * The client tests `instanceof Headers` before its first `await`, and merely reading that global loads
 * undici, some 4 MB. The stand-in is gone again before any other code can run.
 */
function withoutHeadersClass<T>(start: () => T): T {
  const original = Object.getOwnPropertyDescriptor(globalThis, 'Headers')
  if (!original?.configurable) return start()
  Object.defineProperty(globalThis, 'Headers', { value: class {}, configurable: true })
  try {
    return start()
  } finally {
    Object.defineProperty(globalThis, 'Headers', original)
  }
}
