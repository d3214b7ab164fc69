import type { Level } from '../board/board.ts'
import { flag, gpio, optional } from '../../base/profile/fields.ts'
import { defineDriver } from '../driver.ts'
import { controlLead, GROUND } from './support/wiring.ts'

export const relay = defineDriver({
  name: 'relay',
  type: 'output',
  options: { gpio: gpio(), activeLow: optional(flag(), false) },
  claims: ({ gpio }) => [{ type: 'gpio', gpio, option: 'gpio' }],
  wiring({ gpio, activeLow }, { safe, alarm }) {
    const control = controlLead('IN', gpio, safe === activeLow)
    if (alarm) {
      const notes = [activeLow ? 'activeLowBuzzer' : 'activeHighBuzzer', 'siren']
      return { leads: [{ name: 'VCC', to: '3v3' }, GROUND, control], notes }
    }
    // The relay is released in the safe state, so that state is also the one with no power.
    return {
      leads: [{ name: 'VCC', to: '5v' }, GROUND, control, { name: safe ? 'COM, NC' : 'COM, NO', to: 'load' }],
      notes: [safe === activeLow ? 'activeHighRelay' : 'activeLowRelay'],
    }
  },
  async open({ gpio, activeLow }, { board, level }) {
    const [off, on]: [Level, Level] = activeLow ? [1, 0] : [0, 1]
    const electrical = (wanted: number): Level => (wanted > 0 ? on : off)
    const line = await board.output(gpio, electrical(level))
    return { write: wanted => line.write(electrical(wanted)), close: () => line.close() }
  },
})
