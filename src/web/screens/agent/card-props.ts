/** What the home screen gives the card of any kind of entity. */
export interface CardProps<About, View> {
  about: About
  view: View
  fresh: boolean
  /** The time since `view` was received. */
  elapsedMs: number
}
