import type { VNode } from 'preact'
import type { Traffic, TrafficEdge } from '../../../protocol/dashboard.ts'
import { useWidth } from '../../charts/use-width.ts'
import { Icon } from '../../components/icon.tsx'
import { clipped } from '../../texts/format.ts'
import { useTexts } from '../../texts/index.ts'

const HEIGHT = 400
const RADIUS = 22
const LABEL_ROOM = 56
const ICONS = { hub: 'fleet', agent: 'wiring', peer: 'wiring', clients: 'chat' } as const

type Node = Traffic['nodes'][number] & { readonly name: string }

interface Place {
  readonly x: number
  readonly y: number
}

/** The busiest nodes on a ring, as many as have room for their names, and an arrow for each direction of talk. */
export function TrafficMap({
  nodes,
  edges,
}: {
  nodes: readonly Node[]
  edges: readonly TrafficEdge[]
}): VNode {
  const t = useTexts()
  const [ref, width] = useWidth()
  const load = ({ id, role }: Node): number =>
    role === 'hub'
      ? Infinity
      : edges.reduce((sum, it) => sum + (it.from === id || it.to === id ? it.count : 0), 0)
  const busiest = new Set(
    nodes
      .map(node => ({ node, load: load(node) }))
      .toSorted((a, b) => b.load - a.load)
      .slice(0, width < 500 ? 8 : 14)
      .map(({ node }) => node),
  )
  const drawn = nodes.filter(node => busiest.has(node))
  const across = Math.min(width / 2 - LABEL_ROOM, HEIGHT * 0.8)
  const placed = drawn.map((node, index) => {
    const angle = (2 * Math.PI * index) / drawn.length
    return {
      ...node,
      x: width / 2 + across * Math.sin(angle),
      y: HEIGHT / 2 - (HEIGHT / 2 - LABEL_ROOM) * Math.cos(angle),
    }
  })
  const most = Math.max(1, ...edges.map(({ count }) => count))

  return (
    <div class="card">
      <div ref={ref}>
        <svg class="traffic" height={HEIGHT} role="img" aria-label={t.map.picture}>
          <marker
            id="arrow"
            viewBox="0 0 10 10"
            refX="3"
            refY="5"
            markerWidth="11"
            markerHeight="11"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0l10 5-10 5z" />
          </marker>
          {edges.map(({ from, to, count }) => {
            const [start, end] = [from, to].map(id => placed.find(node => node.id === id))
            if (!start || !end || start === end) return null
            const weight = 1.25 + 3.5 * Math.sqrt(count / most)
            return (
              <path
                key={`${from} ${to}`}
                class="edge"
                d={arc(start, end)}
                stroke-width={weight}
                marker-end="url(#arrow)"
              />
            )
          })}
          {placed.map(({ id, name, role, online, x, y }) => {
            const offline = !online && role !== 'clients'
            const above = y < HEIGHT / 2 - 1
            return (
              <g
                key={id}
                class={`node ${role} ${offline ? 'offline' : ''}`}
                transform={`translate(${x} ${y})`}
              >
                <circle r={RADIUS} />
                <svg x="-11" y="-11" width="22" height="22">
                  <Icon name={offline ? 'warning' : ICONS[role]} />
                </svg>
                <text class="middle strong" y={above ? -RADIUS - 9 : RADIUS + 18}>
                  {clipped(name, 16)}
                </text>
              </g>
            )
          })}
        </svg>
      </div>
      {nodes.length > drawn.length && <p class="meta">{t.map.leftOut(nodes.length - drawn.length)}</p>}
    </div>
  )
}

/** It bends to its right, so the two directions between a pair never overlap. */
function arc(start: Place, end: Place): string {
  const bend = {
    x: (start.x + end.x) / 2 - (end.y - start.y) * 0.12,
    y: (start.y + end.y) / 2 + (end.x - start.x) * 0.12,
  }
  const short = ({ x, y }: Place, by: number): string => {
    const share = by / Math.hypot(bend.x - x, bend.y - y)
    return `${x + (bend.x - x) * share} ${y + (bend.y - y) * share}`
  }
  return `M${short(start, RADIUS + 4)}Q${bend.x} ${bend.y} ${short(end, RADIUS + 12)}`
}
