/** A plain link cannot carry the session's token, so files are fetched first. */
import { MINUTE } from '../state/time.ts'
import { send } from './client.ts'

const KEEP_MS = 10 * MINUTE

export async function download(path: string, name: string): Promise<void> {
  const href = await fetched(path)
  Object.assign(document.createElement('a'), { href, download: name }).click()
}

/** The tab is opened before the fetch, while the tap is recent, or the browser would block it as a pop-up. */
export async function openInTab(path: string, name: string): Promise<void> {
  const tab = open()
  if (!tab) return download(path, name)
  try {
    tab.location.href = await fetched(path)
  } catch (error) {
    tab.close()
    throw error
  }
}

async function fetched(path: string): Promise<string> {
  const href = URL.createObjectURL(
    await (await send('GET', path, { signal: AbortSignal.timeout(KEEP_MS) })).blob(),
  )
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS)
  return href
}
