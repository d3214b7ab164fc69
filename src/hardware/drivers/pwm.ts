import * as v from 'valibot'
import { choice, flag, gpio, integer, must, optional } from '../../base/profile/fields.ts'
import { HerculesError } from '../../base/errors.ts'
import { defineDriver } from '../driver.ts'
import { controlLead, GROUND } from './support/wiring.ts'
import { texts } from './texts.ts'

const PWM_PINS = [12, 13, 18, 19]
const DEFAULT_HZ = { dimmer: 1000, servo: 50 }

const pwmPin = v.pipe(
  gpio(),
  must(pin => PWM_PINS.includes(pin), 'BAD_PIN', texts.notPwmPin({ pins: PWM_PINS.join(', ') })),
)
const microseconds = integer({ min: 400, max: 2600 })

export const pwm = defineDriver({
  name: 'pwm',
  type: 'output',
  dimmable: true,
  options: {
    gpio: pwmPin,
    mode: optional(choice(['dimmer', 'servo']), 'dimmer'),
    frequency: optional(integer({ min: 1, max: 100_000 })),
    activeLow: optional(flag(), false),
    offPulse: optional(microseconds, 1000),
    onPulse: optional(microseconds, 2000),
  },
  claims: ({ gpio }) => [{ type: 'gpio', gpio, option: 'gpio' }],
  // The overlay gives the pin to the PWM controller, which starts low whatever `config.txt` sets.
  danger: ({ mode, activeLow }, safe) =>
    mode === 'dimmer' && activeLow && !safe
      ? { option: 'activeLow', message: texts.onThroughBoot }
      : undefined,
  wiring: ({ gpio, mode, activeLow }, { safe }) => ({
    leads: [
      { name: 'V+', to: 'supply' },
      GROUND,
      mode === 'servo' ? { name: 'Signal', to: gpio } : controlLead('PWM', gpio, safe === activeLow),
    ],
    notes: [mode === 'servo' ? 'servo' : 'dimmer'],
  }),
  async open({ gpio, mode, frequency, activeLow, offPulse, onPulse }, { board, level }) {
    const frequencyHz = frequency ?? DEFAULT_HZ[mode]
    const [off, on] =
      mode === 'servo' ? [(offPulse * frequencyHz) / 1e6, (onPulse * frequencyHz) / 1e6] : [0, 1]
    if (mode === 'servo' && Math.max(off, on) >= 1)
      throw new HerculesError('BAD_VALUE', texts.longPulses({ gpio, hertz: frequencyHz }))
    const dutyAt = (wanted: number): number => {
      const active = off + (on - off) * (wanted > 0 ? Math.min(wanted, 1) : 0)
      return activeLow ? 1 - active : active
    }
    const line = await board.pwm({ gpio, frequencyHz, duty: dutyAt(level) })
    return { write: wanted => line.write(dutyAt(wanted)), close: () => line.close() }
  },
})
