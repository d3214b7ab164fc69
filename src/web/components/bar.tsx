import type { VNode } from 'preact'

/** A share from 0 to 1. Always decoration: the number is next to it. */
export function Bar({ share }: { share: number }): VNode {
  return (
    <svg class="bar" aria-hidden="true">
      <rect width={`${Math.min(1, Math.max(0, share)) * 100}%`} height="100%" />
    </svg>
  )
}
