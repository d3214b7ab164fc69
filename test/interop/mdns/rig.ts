import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { eventually, type Host } from '../../support/namespaces.ts'

export const here = (name: string) => fileURLToPath(new URL(name, import.meta.url))

/** Starts a program in `host`, and gathers the lines that it prints. */
export function watch(host: Host, command: string, args: string[], options = {}) {
  const child = host.spawn(command, args, options)
  const [lines, errors]: string[][] = [[], []]
  createInterface({ input: child.stdout }).on('line', line => lines.push(line))
  createInterface({ input: child.stderr }).on('line', line => errors.push(line))
  const prints = (pattern: RegExp) =>
    eventually(
      `${command} to print ${pattern}`,
      () => [...lines, ...errors].find(line => pattern.test(line)),
      60_000,
    ).catch(error => Promise.reject(new Error([error.message, ...lines, ...errors].join('\n'))))
  return { child, lines, errors, prints }
}

/** A process in `host` that browses, and advertises when given an id. */
export async function startPeer(host: Host, id?: string, { address = '::', port = 8421 } = {}) {
  const { child, lines, prints } = watch(host, process.execPath, ['--import=tsx', here('peer.ts'), address])
  const printed = () => lines.map(line => JSON.parse(line))
  const events = () => printed().filter(line => line.sighting)
  const advertise = (changes = {}) => {
    const advertisement = { id, role: 'agent', port, path: '/agent.manifest.json', rev: '1', ...changes }
    child.stdin.write(`${JSON.stringify(advertisement)}\n`)
  }
  const sightings = () =>
    [...new Map(events().map(event => [event.sighting.instance, event])).values()]
      .filter(event => event.type === 'seen')
      .map(event => event.sighting)
  const view = () =>
    sightings()
      .map(sighting => `${sighting.id} ${sighting.addresses.join(' ')}`)
      .sort()

  await prints(/"ready"/)
  if (id) advertise()
  return {
    child,
    prints,
    events,
    advertise,
    sightings,
    view,
    warnings: () => printed().filter(line => line.level === 'warn'),
    /** Waits until it lists exactly these, each as `id address…`. Gives what it lists in the end. */
    async sees(expected: string[], ms = 10_000) {
      await eventually('the sightings', () => view().join() === expected.join(), ms).catch(() => {})
      return view()
    },
    async stop() {
      child.stdin.end()
      const [code] = await once(child, 'exit')
      return code
    },
  }
}
