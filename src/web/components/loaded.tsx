import type { ComponentChildren, VNode } from 'preact'
import type { Resource } from '../api/use-resource.ts'
import { useTexts } from '../texts/index.ts'
import { Problem } from './problem.tsx'

interface Props<Data> {
  from: Resource<Data>
  children: (data: Data) => ComponentChildren
}

/** Shows an answer once there is one, and says so if it could not be read, or read again. */
export function Loaded<Data>({ from: { data, failure }, children }: Props<Data>): VNode {
  const t = useTexts()
  return (
    <>
      {failure?.code === 'NO_ANSWER' ? <p class="note warn">{t.unread}</p> : <Problem failure={failure} />}
      {data === undefined ? !failure && <p class="loading">{t.loading}</p> : children(data)}
    </>
  )
}
