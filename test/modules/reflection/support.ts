import { startRig } from '../../support/rig.ts'

export const SHED = `
devices:
  soil: { driver: ads1115, input: 0, every: 1m, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], names: [soil moisture] }
  pump: { driver: relay, gpio: 17, names: [pump], maxOn: 60s, minOff: 10m }
  fan: { driver: relay, gpio: 22, names: [fan] }
`

export const startShed = (t, more = '') => startRig(t, SHED + more, { values: { soil: 50 } })

export const reflect = async node => (await node.api('POST', '/api/reflection')).body

export const feedback = (node, verdict, traceId?) => node.api('POST', '/api/feedback', { verdict, traceId })

export const textsOf = ({ findings }) => findings.map(({ text }) => text)

/** Asks several times, with the owner's verdict on each answer if there is one. */
export async function repeat(node, times, sentence, verdict?) {
  for (let turn = 0; turn < times; turn++) {
    await node.ask(sentence)
    if (verdict) await feedback(node, verdict)
  }
}
