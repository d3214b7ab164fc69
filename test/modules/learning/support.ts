import { stringify } from 'yaml'
import { startModelServer } from '../../support/model-server.ts'
import { startRig } from '../../support/rig.ts'

/** No limits, so that a test can switch as often as it likes. */
export const DEVICES = `
devices:
  air: { driver: bme280, names: [air, воздух] }
  soil: { driver: ads1115, input: 0, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], names: [soil moisture, влажность почвы] }
  pump: { driver: relay, gpio: 17, names: [pump, насос], byModel: allow }
  fan: { driver: relay, gpio: 22, names: [fan, вентилятор] }
  exhaust: { driver: relay, gpio: 24, names: [exhaust fan], byModel: deny }
  heater: { driver: relay, gpio: 23, names: [heater] }
  lamp: { driver: pwm, gpio: 18, names: [lamp], byModel: allow }
`

export const run = (output, time?) => ['set_output', { output, on: true, for: time }]
export const read = channel => ['read_channel', { channel }]

export async function startPupil(t, sections = {}, devices = DEVICES) {
  const model = await startModelServer(t)
  const profile = devices + stringify({ llm: [model.provider('ollama')], ...sections })
  return new Pupil(await startRig(t, profile, { values: { soil: 41 } }), model)
}

/** An agent, which is a rig or a mesh node, with its scripted model and its owner. */
export class Pupil {
  constructor(agent, model) {
    this.agent = agent
    this.model = model
  }

  /** The model makes these calls one after another. The owner approves any that wait. */
  async solve(sentence, ...calls) {
    this.model.script(...calls.map(call => ({ call })), { text: 'The soil is at 77%, which is lovely.' })
    const reply = await this.agent.ask(sentence)
    if (reply.mode !== 'direct')
      throw new Error(`"${sentence}" did not reach the model: ${reply.result.text}`)
    for (const id of reply.result.data.approvals ?? []) await this.decide({ id })
    await this.progress()
    return reply
  }

  /** Three requests to soak the beds. */
  async soak(wording = 'Soak the beds for # seconds, please', ...after) {
    for (const n of [10, 20, 30]) await this.solve(wording.replace('#', n), run('pump', `${n}s`), ...after)
  }

  async progress() {
    return (await this.agent.get('/api/learning')).wordings
  }

  async proposals() {
    await this.progress()
    return (await this.agent.get('/api/approvals')).approvals.filter(({ kind }) => kind === 'skill')
  }

  async decide({ id }, decision = 'approve') {
    return (await this.agent.api('POST', `/api/approvals/${id}`, { decision })).body
  }

  /** Approves the one proposal that waits, and gives its summary. */
  async approve() {
    const [only, ...others] = await this.proposals()
    if (!only || others.length > 0)
      throw new Error(`Not one proposal: ${JSON.stringify(await this.progress())}`)
    const outcome = await this.decide(only)
    if (outcome.error) throw new Error(outcome.error.message)
    return only.summary
  }

  async skills() {
    return (await this.agent.get('/api/skills')).skills
  }
}
