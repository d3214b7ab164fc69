import type { VNode } from 'preact'

/** Draws a share from 0 to 1. Screen readers skip it, since the number is always next to it. */
export function Bar({ share }: { share: number }): VNode {
  return (
    <svg class="bar" aria-hidden="true">
      <rect width={`${Math.min(1, Math.max(0, share)) * 100}%`} height="100%" />
    </svg>
  )
}
