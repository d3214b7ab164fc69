import { EventEmitter } from 'node:events'
import t from 'tap'
import { Connections, STRANGERS } from '../../src/access/connections.ts'

t.test("a stranger's large connections go before an older, small one from the same address", async t => {
  const connections = new Connections()
  const open = remotePort => {
    const socket = Object.assign(new EventEmitter(), {
      remoteAddress: '192.0.2.1',
      remotePort,
      destroyed: false,
    })
    connections.add(Object.assign(socket, { destroy: () => (socket.destroyed = true) }))
    return socket
  }
  const owner = open(1)
  const calls = Array.from({ length: STRANGERS.each }, (_, index) => {
    const socket = open(2 + index)
    for (let place = 1; place < 8; place++) connections.charge(socket)
    return socket
  })
  t.notOk(owner.destroyed)
  t.equal(calls.filter(socket => !socket.destroyed).length, Math.floor((STRANGERS.each - 1) / 8))
})
