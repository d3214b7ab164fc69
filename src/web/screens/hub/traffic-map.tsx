import type { VNode } from 'preact'
import type { Traffic, TrafficEdge } from '../../../modules/hub/survey/views.ts'
import { useWidth } from '../../charts/use-width.ts'
import { Icon } from '../../components/icon.tsx'
import { clipped } from '../../texts/format.ts'
import { useTexts } from '../../texts/index.ts'

const HEIGHT = 400
const RADIUS = 22
const LABEL_ROOM = 56
const ICONS = { hub: 'fleet', agent: 'wiring', peer: 'wiring', clients: 'chat' } as const

type Node = Traffic['nodes'][number] & { readonly name: string }
type Place = { readonly x: number; readonly y: number }

interface Props {
  nodes: readonly Node[]
  edges: readonly TrafficEdge[]
}

/** The hub in the middle, the others around it, and an arrow for each direction of talk. */
export function TrafficMap({ nodes, edges }: Props): VNode {
  const t = useTexts()
  const [ref, width] = useWidth()
  const placed = layOut({ nodes, edges }, width)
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
            // An arrow between two agents bends more, so that it goes round the hub.
            const path = arc(start, end, start.role === 'hub' || end.role === 'hub' ? 0.14 : 0.25)
            const weight = 1 + 3 * Math.sqrt(count / most)
            return (
              <path
                key={`${from} ${to}`}
                class="edge"
                d={path}
                stroke-width={weight}
                marker-end="url(#arrow)"
              />
            )
          })}
          {placed.map(node => (
            <MapNode key={node.id} {...node} />
          ))}
        </svg>
      </div>
      {nodes.length > placed.length && <p class="meta">{t.map.leftOut(nodes.length - placed.length)}</p>}
    </div>
  )
}

function MapNode({ name, role, online, x, y }: Node & Place): VNode {
  const offline = !online && role !== 'clients'
  return (
    <g class={`node ${role} ${offline ? 'offline' : ''}`} transform={`translate(${x} ${y})`}>
      <circle r={RADIUS} />
      <svg x="-11" y="-11" width="22" height="22">
        <Icon name={offline ? 'warning' : ICONS[role]} />
      </svg>
      <text class="middle strong" y={y < HEIGHT / 2 - 1 ? -RADIUS - 9 : RADIUS + 18}>
        {clipped(name, 16)}
      </text>
    </g>
  )
}

/** Places as many of the busiest nodes as fit. They keep their order, so that the map holds still. */
function layOut({ nodes, edges }: Props, width: number): (Node & Place)[] {
  const loads = new Map<string, number>()
  for (const { from, to, count } of edges)
    for (const id of [from, to]) loads.set(id, (loads.get(id) ?? 0) + count)
  const hub = nodes.find(({ role }) => role === 'hub')
  const busiest = nodes
    .filter(node => node !== hub)
    .toSorted((a, b) => (loads.get(b.id) ?? 0) - (loads.get(a.id) ?? 0))
    .slice(0, width < 500 ? 7 : 13)
  const middle = { x: width / 2, y: HEIGHT / 2 }
  const ring = nodes
    .filter(node => busiest.includes(node))
    .map((node, index) => {
      const angle = (2 * Math.PI * index) / busiest.length
      const x = middle.x + Math.min(middle.x - LABEL_ROOM, HEIGHT * 0.7) * Math.sin(angle)
      return { ...node, x, y: middle.y - (middle.y - LABEL_ROOM) * Math.cos(angle) }
    })
  return hub ? [{ ...hub, ...middle }, ...ring] : ring
}

/** Draws an arc that bends to one side, so the two directions between a pair never overlap. */
function arc(start: Place, end: Place, curve: number): string {
  const bend = {
    x: (start.x + end.x) / 2 + (end.y - start.y) * curve,
    y: (start.y + end.y) / 2 - (end.x - start.x) * curve,
  }
  const short = ({ x, y }: Place, by: number): string => {
    const share = by / (Math.hypot(bend.x - x, bend.y - y) || 1)
    return `${x + (bend.x - x) * share} ${y + (bend.y - y) * share}`
  }
  return `M${short(start, RADIUS + 4)}Q${bend.x} ${bend.y} ${short(end, RADIUS + 12)}`
}
