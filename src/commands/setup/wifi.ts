/** One NetworkManager connection of our own, beside any that Imager or the owner made. */
import { SAVED } from './lines.ts'
import type { TargetPi } from './machine.ts'
import type { Settings } from './setup-file.ts'
import { OPEN } from './values.ts'

const KEYFILE = '/etc/NetworkManager/system-connections/hercules-edge.nmconnection'
const UUID = '7c1f6f0e-5b0a-4c53-9d57-3e8a41b2c6d9'

/** Both values are as the keyfile spells them. */
export interface Network {
  readonly ssid?: string | undefined
  readonly psk?: string | undefined
}

export function storedNetwork(machine: TargetPi | undefined): Network {
  const lines = machine?.read(KEYFILE)?.split('\n') ?? []
  const field = (name: string): string | undefined =>
    lines.find(line => line.startsWith(`${name}=`))?.slice(name.length + 1)
  return { ssid: field('ssid'), psk: field('psk') }
}

/** A blank password keeps the stored one if the network is the same, and otherwise means an open network. */
export function networkFor({ WIFI_SSID: name, WIFI_PASSWORD: password }: Settings, stored: Network): Network {
  const ssid = name === undefined ? stored.ssid : ssidField(name)
  if (password === undefined) return ssid === stored.ssid ? stored : { ssid }
  if (password === OPEN) return { ssid }
  return { ssid, psk: password === SAVED ? stored.psk : stringField(password) }
}

export function applyWifi(machine: TargetPi, settings: Settings): void {
  const stored = storedNetwork(machine)
  const network = networkFor(settings, stored)
  if (network.ssid === stored.ssid && network.psk === stored.psk) return
  // The keyfile is written after the radio is on, since a second run does nothing once it exists.
  unblockRadio(machine)
  machine.write(KEYFILE, keyfile(network), 0o600)
  machine.tryToRun('systemctl', '--no-block', 'try-restart', 'NetworkManager.service')
}

export function applyCountry(machine: TargetPi, country: string): void {
  machine.write(
    '/etc/modprobe.d/hercules-edge-country.conf',
    `options cfg80211 ieee80211_regdom=${country}\n`,
  )
  // Imager puts its own country on the kernel's command line, where it would override ours.
  machine.edit('/boot/firmware/cmdline.txt', line =>
    line.replace(/(?<=cfg80211\.ieee80211_regdom=)\S*/, country),
  )
  machine.tryToRun('iw', 'reg', 'set', country)
  unblockRadio(machine)
}

/** Turns the radio on in both rfkill and NetworkManager, since Raspberry Pi OS ships with it off in both. */
function unblockRadio(machine: TargetPi): void {
  machine.tryToRun('rfkill', 'unblock', 'wifi')
  machine.edit('/var/lib/NetworkManager/NetworkManager.state', state =>
    state.replace(/^WirelessEnabled=false$/m, 'WirelessEnabled=true'),
  )
}

/** Zero retries means for ever, `powersave=2` means off, and `hidden` finds visible networks too. */
function keyfile({ ssid, psk }: Network): string {
  const sections = [
    `[connection]\nid=hercules-edge\nuuid=${UUID}\ntype=wifi`,
    'autoconnect-priority=10\nautoconnect-retries=0\nauth-retries=0\n',
    `[wifi]\nmode=infrastructure\nssid=${ssid}\nhidden=true\npowersave=2\n`,
    ...(psk === undefined ? [] : [`[wifi-security]\nkey-mgmt=wpa-psk\npsk=${psk}\n`]),
    '[ipv4]\nmethod=auto\n',
    '[ipv6]\nmethod=auto\n',
  ]
  return sections.join('\n')
}

/** Writes an unusual name as a list of bytes, which needs no escapes. `1;2;` would be misread as text. */
function ssidField(name: string): string {
  if (/^[\w.-]+( [\w.-]+)*$/.test(name)) return name
  return [...Buffer.from(name)].map(byte => `${byte};`).join('')
}

/** GLib's key files drop leading space, and give the backslash a meaning. */
function stringField(text: string): string {
  return text.replaceAll('\\', '\\\\').replaceAll('\t', '\\t').replace(/^ | $/g, '\\s')
}
