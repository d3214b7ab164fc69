/** The script that takes Raspberry Pi Imager's settings, run over folders that stand in for the system's. */
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { packagePath } from '../../src/base/package.ts'

const STATE = 'lib/NetworkManager/NetworkManager.state'
const RADIO = 'lib/systemd/rfkill/platform-fe300000.mmcnr:wlan'

for (const settings of [
  ['set_wlan', 'Home', 'secret'],
  ['set_wlan_country', 'GB'],
]) {
  t.test(`${settings[0]} turns on a radio that was shipped blocked`, async t => {
    const root = t.testdir({
      etc: { 'modprobe.d': {}, NetworkManager: { 'system-connections': {} } },
      lib: {
        NetworkManager: { 'NetworkManager.state': '[main]\nWirelessEnabled=false\n' },
        systemd: { rfkill: { 'platform-fe300000.mmcnr:wlan': '1\n' } },
      },
      // It fails as the real one does while the radio's driver has not loaded.
      rfkill: '#!/bin/sh\necho "$@" >unblocked\nexit 1\n',
    })
    const script = 'chmod +x rfkill; mount --bind etc /etc; mount --bind lib /var/lib; PATH=$PWD:$PATH "$@"'
    const command = [packagePath('pi-image/imager-custom'), ...settings]
    execFileSync('unshare', ['--mount', 'sh', '-ec', script, '-', ...command], { cwd: root })
    t.strictSame(
      [STATE, RADIO, 'unblocked'].map(path => readFileSync(join(root, path), 'utf8')),
      ['[main]\nWirelessEnabled=true\n', '0\n', 'unblock wifi\n'],
    )
  })
}
