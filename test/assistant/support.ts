import { startModelServer } from '../support/model-server.ts'
import { startRig } from '../support/rig.ts'

/** Values at which no rule of the greenhouse fires. */
export const CALM = { soil: 45, 'air.temperature': 21.5, 'air.humidity': 50, 'air.pressure': 1010, door: 0 }

export const GREENHOUSE = 'extends: greenhouse\nagent: { timezone: UTC }\n'

export function startGreenhouse(t, more = '', options = {}) {
  return startRig(t, GREENHOUSE + more, { values: CALM, ...options })
}

/** The greenhouse with a scripted model. Its pump is `allow`, its fan `confirm` and its heater `deny`. */
export async function startWithModel(t, { more = '', dialect = 'openai' as const } = {}) {
  const model = await startModelServer(t)
  const profile = `devices: { heater: { byModel: deny } }\nllm: [${JSON.stringify(model.provider(dialect))}]\n`
  return { model, rig: await startGreenhouse(t, profile + more) }
}

export const turn = (output, on, more = {}) => ({ call: ['set_output', { output, on, ...more }] })

export const decide = (rig, id, decision = 'approve') => rig.api('POST', `/api/approvals/${id}`, { decision })

export const waiting = async rig => (await rig.get('/api/approvals')).approvals
