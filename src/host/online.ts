import type { FastifyInstance } from 'fastify'
import { listen, type Listener } from '../server/listener.ts'
import type { Address } from '../base/protocol/address.ts'
import { SerialQueue } from '../base/serial-queue.ts'
import type { NodeRuntime } from './node.ts'
import type { Teardown } from './teardown.ts'

/** What an agent and a hub each bring to the network. */
export interface NetworkNode {
  readonly runtime: NodeRuntime
  createServer(): Promise<FastifyInstance>
  /** Runs once, when the mesh has been joined. */
  joined(): Promise<void> | void
}

export interface Online {
  /** An address that works from this machine, or undefined while the port cannot be had. */
  readonly url: string | undefined
}

/**
 * Opens the port, joins the mesh and starts the modules. The mesh waits for the port and for the identity.
 * The modules wait for neither, since some of them bring readings or carry alerts.
 */
export async function goOnline(node: NetworkNode, address: Address, teardown: Teardown): Promise<Online> {
  const { runtime } = node
  const { access, mesh, starter, modules } = runtime
  let started = false
  const queue = new SerialQueue()
  let server: FastifyInstance | undefined
  let listener: Listener | undefined
  let { port } = address
  let joining: Promise<void> | undefined

  async function join(): Promise<void> {
    if (!listener || !access.credentials.hasIdentity) return
    await (joining ??= starter.start({
      name: 'mesh',
      loss: 'Other agents and the hub cannot be reached.',
      async start() {
        await mesh.join({ ...address, port })
        await node.joined()
      },
    }))
  }

  async function open(): Promise<void> {
    if (listener) return
    server ??= await node.createServer()
    listener = await listen(server, access, { ...address, port })
    port = listener.port
    runtime.listener = { http: server.server, address: { ...address, port } }
    if (started) modules.listening()
    await join()
  }

  async function close(): Promise<void> {
    const closing = listener ? listener.close() : server?.close()
    listener = server = runtime.listener = undefined
    await closing
  }

  const serve = (): Promise<void> =>
    starter.start({
      name: 'port',
      loss: 'The dashboard and the API are not served, and other agents and the hub cannot be reached.',
      start: () => queue.run(open),
    })

  teardown.add(() => Promise.all([queue.run(close), mesh.leave()]))
  teardown.add(access.credentials.changes.subscribe(() => void join()))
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
