/** Stands in for a NATS server that keeps everything it carries, and holds back whatever it is told to. */
import { joinNats } from '../../../../src/modules/nats/on-agent.ts'
import { silentLog } from '../../../../src/base/log.ts'
import { Topic } from '../../../../src/base/topic.ts'

export const messageIn = ({ data }) => JSON.parse(Buffer.from(data).subarray(64).toString()).message

export class Switchboard {
  recorded = []
  holds = _packet => false
  #subscriptions = new Set()
  #turn = 0

  /** Resolves to the way to pull the plug, with no goodbye. */
  async plugIn(t, runtime) {
    const own = new Set()
    const opened = new Topic(silentLog)
    let plugged = true
    const subscribe = subscription => [own, this.#subscriptions].forEach(set => set.add(subscription))
    const publish = packet => {
      if (plugged) this.recorded.push(packet)
      if (plugged && !this.holds(packet)) this.deliver(packet, own)
      return plugged
    }
    const host = { ...runtime.host, agent: runtime.agent }
    t.teardown((await joinNats(host, { opened, subscribe, publish }, 'hercules')).leave)
    opened.publish()
    return () => {
      plugged = false
      for (const subscription of own) this.#subscriptions.delete(subscription)
    }
  }

  deliver(packet, except = new Set()) {
    const fits = ({ subject }) =>
      subject === packet.subject || subject === packet.subject.replace(/\w+$/, '*')
    const all = [...this.#subscriptions].filter(each => fits(each) && !except.has(each))
    const takers = all[0]?.queue ? [all[this.#turn++ % all.length]] : all
    for (const { take } of takers) queueMicrotask(() => take(packet))
  }

  bounce({ reply }) {
    this.deliver({ subject: reply, data: Buffer.alloc(0), bounced: true })
  }

  ofType(type) {
    return this.recorded.filter(packet => messageIn(packet).type === type)
  }
}
