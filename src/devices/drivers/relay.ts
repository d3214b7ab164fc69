import type { Level } from '../../board/board.ts'
import { flag, gpio, optional } from '../../profile/fields.ts'
import { defineDriver } from '../driver.ts'

export const relay = defineDriver({
  name: 'relay',
  type: 'output',
  options: { gpio: gpio(), activeLow: optional(flag(), false) },
  claims: ({ gpio }) => [{ type: 'gpio', gpio, option: 'gpio' }],
  async open({ gpio, activeLow }, { board, level }) {
    const [off, on]: [Level, Level] = activeLow ? [1, 0] : [0, 1]
    const electrical = (wanted: number): Level => (wanted > 0 ? on : off)
    const line = await board.output(gpio, electrical(level))
    return { write: wanted => line.write(electrical(wanted)), close: () => line.close() }
  },
})
