import type { Level } from '../board/board.ts'
import { choice, duration, flag, gpio, optional } from '../../base/profile/fields.ts'
import { SECOND } from '../../base/duration.ts'
import { defineDriver, type Values } from '../driver.ts'
import { GROUND } from './support/wiring.ts'

export const gpioInput = defineDriver({
  name: 'gpio-input',
  type: 'sensor',
  options: {
    gpio: gpio(),
    pull: optional(choice(['up', 'down', 'none']), 'none'),
    activeLow: optional(flag(), false),
    debounce: optional(duration({ min: 0, max: 10 * SECOND }), '50ms'),
  },
  claims: ({ gpio }) => [{ type: 'gpio', gpio, option: 'gpio' }],
  wiring: ({ gpio, pull }) =>
    pull === 'none'
      ? { leads: [GROUND, { name: 'Signal', to: gpio }], notes: ['noPull'] }
      : {
          leads: [
            { name: 'One end', to: gpio },
            { name: 'Other end', to: pull === 'up' ? 'ground' : '3v3' },
          ],
        },
  readings: () => ({ contact: { quantity: 'contact', unit: '', binary: true, decimals: 0 } }),
  simulate: () => ({ contact: { typical: 0 } }),
  async open({ gpio, pull, activeLow, debounce }, { board, report }) {
    const valuesAt = (level: Level): Values => ({ contact: activeLow ? 1 - level : level })
    const onChange = (level: Level): void => report(valuesAt(level))
    const line = await board.input(gpio, { pull, debounceMs: debounce, onChange })
    return { read: async () => valuesAt(line.read()), close: () => line.close() }
  },
})
