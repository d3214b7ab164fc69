import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually, type Host, requireProgram } from '../../support/namespaces.ts'
import { scratchFolder } from '../../support/storage.ts'
import { watch } from './rig.ts'

const busConfig = (address: string) => `<busconfig>
  <listen>${address}</listen>
  <policy context="default">
    <allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>`

/** An avahi-daemon in `host` that calls the machine `name`, with a D-Bus and a /run of its own. */
export async function startAvahi(host: Host, name: string) {
  await requireProgram('dbus', 'dbus-daemon', '--version')
  await requireProgram('avahi-daemon', 'avahi-daemon', '--version')
  await requireProgram('avahi-utils', 'avahi-browse', '--version')

  // An abstract socket belongs to its network namespace.
  const address = 'unix:abstract=hercules-test-bus'
  const options = { env: { ...process.env, DBUS_SYSTEM_BUS_ADDRESS: address } }
  const folder = scratchFolder()
  const [bus, config] = [join(folder, 'bus.conf'), join(folder, 'avahi.conf')]
  writeFileSync(bus, busConfig(address))
  writeFileSync(config, `[server]\nhost-name=${name}\nuse-ipv6=no\n[wide-area]\nenable-wide-area=no\n`)

  await watch(host, 'dbus-daemon', [`--config-file=${bus}`, '--nofork', '--print-address']).prints(/^unix:/)
  const script =
    'mount -t tmpfs tmpfs /run && exec avahi-daemon --no-drop-root --no-chroot --no-rlimits -f "$0"'
  const daemon = watch(host, 'unshare', ['--mount', 'sh', '-c', script, config], options)
  await daemon.prints(/Server startup complete/)
  return {
    browse: () =>
      watch(host, 'avahi-browse', ['--resolve', '--parsable', '--no-db-lookup', '_hercules._tcp'], options),
    /** The records that it holds, once one of them matches. It prints them on SIGUSR1. */
    cache: (pattern: RegExp) =>
      eventually(`Avahi to hold ${pattern}`, async () => {
        const from = daemon.errors.length
        daemon.child.kill('SIGUSR1')
        await sleep(500)
        const dump = daemon.errors.slice(from).join('\n')
        return pattern.test(dump) && dump
      }),
    resolve: (hostName: string) => watch(host, 'avahi-resolve', ['-4', '--name', hostName], options),
  }
}
