import type { VNode } from 'preact'
import type { Pin } from '../../../modules/dashboard/wiring-views.ts'
import { clipped } from '../../texts/format.ts'
import { useTexts } from '../../texts/index.ts'

const WIDTH = 340
const ROW = 28
const HEIGHT = 20 * ROW + 12
const MIDDLE = WIDTH / 2
const LONGEST_LABEL = 20

interface Props {
  pins: readonly Pin[]
  /** The pins to highlight. If this is undefined, all used pins are highlighted. */
  lit: readonly number[] | undefined
}

export function PinHeader({ pins, lit }: Props): VNode {
  const t = useTexts()
  return (
    <div class="card">
      <svg class="pins" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={t.wiring.picture}>
        <rect class="socket" x={MIDDLE - 32} width="64" height={HEIGHT} rx="8" />
        {pins.map(pin => (
          <PinRow key={pin.pin} pin={pin} dimmed={lit !== undefined && !lit.includes(pin.pin)} />
        ))}
      </svg>
    </div>
  )
}

function PinRow({ pin: { pin, kind, gpio, reserved, uses }, dimmed }: { pin: Pin; dimmed: boolean }): VNode {
  const t = useTexts()
  const side = pin % 2 === 1 ? -1 : 1
  const name = `${t.wiring.kinds[kind]} ${gpio ?? ''}`.trim()
  const users = [...new Set(uses.map(({ device }) => device))].join(', ')
  const used = users !== ''
  const align = side < 0 ? 'end' : ''
  return (
    <g
      class={`pin pin-${kind} ${used ? 'used' : ''} ${used && dimmed ? 'dimmed' : ''}`}
      transform={`translate(${MIDDLE} ${Math.ceil(pin / 2) * ROW - 8})`}
    >
      {used && (
        <rect class="label" x={side < 0 ? -MIDDLE : 36} y="-12" width={MIDDLE - 36} height="24" rx="6" />
      )}
      {/* As on the board, pin 1 is the square one. */}
      <rect class="metal" x={side * 15 - 11} y="-11" width="22" height="22" rx={pin === 1 ? 3 : 11} />
      <text class="number middle" x={side * 15} y="4">
        {pin}
      </text>
      <text class={align} x={side * 43} y="4">
        {reserved && !used ? `${name}, ${t.wiring.reserved}` : name}
      </text>
      {used && (
        <text class={`strong ${side < 0 ? '' : 'end'}`} x={side * (MIDDLE - 7)} y="4">
          {clipped(users, LONGEST_LABEL - name.length - 2)}
        </text>
      )}
    </g>
  )
}
