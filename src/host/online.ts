import type { FastifyInstance } from 'fastify'
import { listen, type Listener } from '../server/listener.ts'
import type { Address } from '../base/protocol/address.ts'
import { SerialQueue } from '../base/serial-queue.ts'
import type { NodeRuntime } from './node.ts'
import type { Teardown } from './teardown.ts'
import { texts } from './texts.ts'

export interface Online {
  /** An address that works from this machine, or undefined while the port cannot be had. */
  readonly url: string | undefined
}

/** Opens the port and starts the modules. They start even without it, since some bring readings or carry alerts. */
export async function goOnline(
  runtime: NodeRuntime,
  createServer: () => Promise<FastifyInstance>,
  address: Address,
  teardown: Teardown,
): Promise<Online> {
  const { access, starter, modules } = runtime
  let started = false
  const queue = new SerialQueue()
  let server: FastifyInstance | undefined
  let listener: Listener | undefined
  let { port } = address

  function noteAddress(): void {
    if (runtime.address || !listener || !access.credentials.hasIdentity) return
    runtime.address = { ...address, port }
    if (started) modules.reachable()
  }

  async function open(): Promise<void> {
    if (listener) return
    server ??= await createServer()
    listener = await listen(server, access, { ...address, port })
    port = listener.port
    runtime.listener = { http: server.server, address: { ...address, port } }
    if (started) modules.listening()
    noteAddress()
  }

  async function close(): Promise<void> {
    const closing = listener ? listener.close() : server?.close()
    listener = server = runtime.listener = undefined
    await closing
  }

  const serve = (): Promise<void> =>
    starter.start({
      name: 'port',
      loss: texts.noPort,
      start: () => queue.run(open),
    })

  teardown.add(() => queue.run(close))
  teardown.add(access.credentials.changes.subscribe(noteAddress))
  await serve()
  // Fastify takes no new routes once it is ready, so late ones need a new server.
  teardown.add(modules.changes.subscribe(({ routes }) => routes && void queue.run(close).then(serve, serve)))
  started = true
  await modules.start()
  starter.withdrawLeftovers()
  return {
    get url() {
      return listener?.url
    },
  }
}
