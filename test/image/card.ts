/** A card image as a laptop sees it: files on the boot partition and, read only, on the root partition. */
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { scratchFolder } from '../support/storage.ts'

export function run(command: string, args: string[], input?: string | Buffer) {
  return execFileSync(command, args, { input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 26 })
}

export function openCard(path: string) {
  const { partitions } = JSON.parse(run('sfdisk', ['--json', path])).partitiontable
  const [bootAt, rootAt] = partitions.map(({ start }) => start * 512)
  const boot = ['-i', `${path}@@${bootAt}`]
  return {
    path,
    list: () =>
      run('mdir', [...boot, '-b', '-/', '::'])
        .split('\n')
        .filter(name => /[^/]$/.test(name))
        .map(name => name.slice(3)),
    read: (name: string) => run('mtype', [...boot, `::${name}`]),
    write: (name: string, content: string | Buffer) =>
      run('mcopy', [...boot, '-o', '-', `::${name}`], content),
    copyOut(name: string) {
      const copy = join(scratchFolder(), name)
      run('mcopy', [...boot, `::${name}`, copy])
      return copy
    },
    /** Whether the boot partition has these bytes anywhere, even where a file has been deleted. */
    bootHolds(bytes: Buffer) {
      const range = [
        `if=${path}`,
        'bs=1M',
        `skip=${bootAt / 2 ** 20}`,
        `count=${(rootAt - bootAt) / 2 ** 20}`,
      ]
      return execFileSync('dd', [...range, 'status=none'], { maxBuffer: rootAt }).includes(bytes)
    },
    /** Copies these folders of the root partition into a new one. */
    copyRoot(folders: string[]) {
      const copy = scratchFolder()
      run('debugfs', ['-R', `rdump ${folders.join(' ')} ${copy}`, `${path}?offset=${rootAt}`])
      return copy
    },
  }
}

export type Card = ReturnType<typeof openCard>

/** Notepad's "Unicode": UTF-16 with a byte order mark, and Windows line ends. */
export function asNotepadSaves(text: string) {
  return Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')
}

/**
 * Does to the card what Raspberry Pi Imager does for `init_format: systemd`. The script makes the same calls as
 * Imager's own, in the same order, and like it cleans up in /boot.
 */
export function customiseAsImager(card: Card, { user, passwordHash, sshKey, wifi }) {
  const quote = (text: string) => `'${text.replaceAll("'", `'"'"'`)}'`
  const custom = '/usr/lib/raspberrypi-sys-mods/imager_custom'
  const script = `#!/bin/sh
set +e
${custom} set_hostname from-imager
first=$(getent passwd 1000 | cut -d: -f1)
${custom} enable_ssh -k ${quote(sshKey)}
echo "$first:"${quote(passwordHash)} | chpasswd -e
usermod -l ${user} "$first"
usermod -m -d /home/${user} ${user}
groupmod -n ${user} "$first"
sed -i "s/^$first /${user} /" /etc/sudoers.d/010_pi-nopasswd
${custom} set_wlan -h ${quote(wifi.name)} ${quote(wifi.key)} 'DE'
${custom} set_keymap 'de'
${custom} set_timezone 'Europe/Berlin'
rm -f /boot/firstrun.sh
sed -i 's| systemd.run.*||g' /boot/cmdline.txt
exit 0
`
  card.write('firstrun.sh', script)
  const start =
    'systemd.run=/boot/firstrun.sh systemd.run_success_action=reboot systemd.unit=kernel-command-line.target'
  card.write('cmdline.txt', `${card.read('cmdline.txt').trim()} cfg80211.ieee80211_regdom=DE ${start}`)
}
