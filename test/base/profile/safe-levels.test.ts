import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { scratchFolder } from '../../support/storage.ts'

function load(keys) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, `devices:\n  mat: { driver: pwm, gpio: 18, ${keys} }`)
  return loadAgentProfile(file, {})
}

t.test('a PWM output that would be on through every boot is refused, with the reason', async t => {
  await t.rejects(load('activeLow: true'), {
    code: 'INVALID_PROFILE',
    message: /:2:\d+: devices.mat.activeLow: .*fully on through every boot.*\[UNSAFE_OUTPUT\]/,
  })
  for (const keys of ['activeLow: false', 'activeLow: true, safe: on', 'activeLow: true, mode: servo'])
    await t.resolves(load(keys), keys)
})
