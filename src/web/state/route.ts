import { Cell } from './cell.ts'

/** `#history/soil` is the screen `history` with the item `soil`. */
export interface Route {
  readonly screen: string
  readonly item: string | undefined
}

export type ScreenProps = Pick<Route, 'item'>

export const route = new Cell(current())
addEventListener('hashchange', () => route.set(current()))

export function linkTo(screen: string, item?: string): string {
  return item === undefined ? `#${screen}` : `#${screen}/${encodeURIComponent(item)}`
}

/** Records a choice within a screen, without adding a step for the Back button or moving the focus. */
export function replaceRoute(screen: string, item: string): void {
  history.replaceState(null, '', linkTo(screen, item))
  route.set(current())
}

function current(): Route {
  const [screen = '', item] = location.hash.slice(1).split('/')
  try {
    return { screen, item: item ? decodeURIComponent(item) : undefined }
  } catch {
    return { screen, item }
  }
}
