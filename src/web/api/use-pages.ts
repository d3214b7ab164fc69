import { useCallback, useState } from 'preact/hooks'
import type { ChangeTopic } from '../../modules/dashboard/views.ts'
import type { Page } from '../../base/slice.ts'
import { call } from './client.ts'
import { type Options, type Resource, useResource } from './use-resource.ts'

/** Later pages have this length, however short the first page is. */
const LATER_PAGE_LENGTH = 50

export interface Pages<Data> extends Resource<Data> {
  /** Loads the next page. It is undefined at the end of the list. */
  readonly showMore: (() => void) | undefined
}

/** Reads a long list, whose entries are under `list`. After a change, all the pages that are shown are read again. */
export function usePages<Data extends Page>(
  path: string,
  list: keyof Data,
  topics: readonly ChangeTopic[],
  options: Pick<Options<Data>, 'everyMs'> = {},
): Pages<Data> {
  const [asked, setAsked] = useState({ path, laterPages: 0 })
  const laterPages = asked.path === path ? asked.laterPages : 0

  const complete = useCallback(
    async (first: Data): Promise<Data> => {
      let all = first
      for (let read = 0; read < laterPages && all.next; read++) {
        const page = await call<Data>('GET', ownPathOf(all.next))
        all = { ...all, [list]: [all[list], page[list]].flat(), next: page.next }
      }
      return all
    },
    [laterPages],
  )
  const resource = useResource<Data>(path, topics, { ...options, complete })
  const showMore = (): void => setAsked({ path, laterPages: laterPages + 1 })
  return { ...resource, showMore: resource.data?.next ? showMore : undefined }
}

/** Keeps only the path of a `next` URL, as a server behind a proxy does not know the browser's host. */
function ownPathOf(next: string): string {
  const url = new URL(next)
  url.searchParams.set('limit', String(LATER_PAGE_LENGTH))
  return url.pathname + url.search
}
