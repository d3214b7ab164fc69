import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadAgentProfile } from '../../../src/commands/load-profile.ts'
import { openSetupFile } from '../../../src/commands/setup/card.ts'
import { planSetup } from '../../../src/commands/setup/plan.ts'
import { packagePath } from '../../../src/base/package.ts'
import { runCli } from '../../support/process.ts'
import { scratchFolder } from '../../support/storage.ts'
import { CONFIG, flash, KEYFILE, MESH_KEY, PROFILE, SETUP, sshKey } from './support.ts'

async function read(content, beside = {}) {
  const folder = scratchFolder()
  for (const [name, text] of Object.entries({ 'setup.txt': content, ...beside }))
    writeFileSync(join(folder, name), text)
  return (await planSetup(openSetupFile(join(folder, 'setup.txt')), undefined)).file
}

t.test('the file is read as people save it', async t => {
  const text = '# Note\nWIFI_SSID=Дача\nWIFI_PASSWORD=пароль#1 $x#\nWIFI_COUNTRY=RU\n'
  const windows = text.replaceAll('\n', '\r\n')
  const forms = {
    windows,
    marked: `\ufeff${windows}`,
    utf16: Buffer.from(`\ufeff${windows}`, 'utf16le'),
    utf16be: Buffer.from(`\ufeff${windows}`, 'utf16le').swap16(),
    spaced: ' wifi ssid = Дача \n\tWifi-Password\t=\u00a0пароль#1 $x#\u200b\nwifi_country: ru # Russia',
    quoted: `export WIFI_SSID='Дача'\nWIFI_PASSWORD="пароль#1 $x#" # new\nWIFI_COUNTRY="RU"`,
    curled: 'WIFI_SSID=«Дача»\nWIFI_PASSWORD=“пароль#1 $x#”\nWIFI_COUNTRY=‘RU’',
    appended: `WIFI_SSID=\n${text}WIFI_COUNTRY=ru`,
  }
  for (const [name, content] of Object.entries(forms)) {
    const { settings, problems, notes, withoutSecrets } = await read(content)
    const expected = { WIFI_SSID: 'Дача', WIFI_PASSWORD: 'пароль#1 $x#', WIFI_COUNTRY: 'RU' }
    t.strictSame([settings, problems, notes], [expected, [], []], name)
    t.strictSame((await read(withoutSecrets)).settings, { ...expected, WIFI_PASSWORD: '(saved)' })
  }
})

t.test('each mistake names its line and its fix, and never a secret', async t => {
  const beside = {
    'bot.yaml': 'agent: { description: "${BOT_TOKEN}" }',
    'out.yaml': `extends: ${join(flash({ '/a.yaml': 'extends: empty' }).root, 'a.yaml')}`,
  }
  for (const [content, expected] of [
    ['WIFI_SSID=a\nWIFI_PASSWORD=hunter2', /:2: WIFI_PASSWORD: This is too short/],
    [`WIFI_SSID=a\nWIFI_PASSWORD=${'hunter2'.repeat(10)}`, /too long/],
    ['WIFI_SSID=a\nWIFI_PASSWORD=(saved)hunter22', /Delete \(saved\)/],
    ['WIFI_PASSWORD=hunter22', /Fill in WIFI_SSID/],
    [`WIFI_SSID=${'я'.repeat(17)}`, /32 bytes, and this has 34/],
    ['WIFI_SSID=a\nWIFI_SSID=b', /:2: WIFI_SSID: Line 1 gives it another value/],
    ['WIFI_PASWORD=hunter22', /Did you mean WIFI_PASSWORD\?/],
    ['hunter22', /:1: Write KEY=value/],
    ['PROFILE=empty\nhunter2=2', /:2: This is not a known key/],
    ['WIFI_COUNTRY=Russia', /two Latin letters/],
    ['HOSTNAME=$(reboot)', /cannot be a name/],
    ['LANGUAGE=klingon', /:1: LANGUAGE: .*klingon.*en, ru/],
    ['TIMEZONE=../../etc/shadow', /not a time zone/],
    [`SSH_KEY=${sshKey(1).slice(0, 60)}`, /not a whole public key/],
    ['SSH_KEY=-----BEGIN OPENSSH PRIVATE KEY----- hunter2', /a private key/],
    ['HERCULES_MESH_KEY=hunter2', /needs 32/],
    ['YANDEX_API_KEY=hunter2', /YANDEX_FOLDER_ID is not/],
    ['PROFILE=bot\nBOT_TOKN=hunter2', /^bot.yaml:1.*no value for BOT_TOKEN.*Did you mean BOT_TOKEN\?/],
    ['PROFILE=out', /Put it beside this file/],
    ['{\\rtf1\\ansi WIFI_SSID=a}', /Make Plain Text/],
    ['#'.repeat(70_000), /the limit is 65536/],
  ] as const) {
    const said = (await read(content, beside)).problems.join(' ')
    t.match(said, expected)
    t.notMatch(said, /hunter2/i)
  }
  for (const [content, expected] of [
    ['WIFI_SSID=a\nWIFI_PASSWORD=hunter22 # new', /part of the value/],
    ['WIFI_SSID=a\nWIFI_PASSWORD=hunter’s', /curly quote/],
    ['WIFI_SSID=a', /taken to be open/],
    ['#HOSTNAME=north', /in a comment/],
    ['PROFILE=bot\nBOT_TOKEN=(saved)', /the Pi will finish checking/],
  ] as const) {
    t.match(await read(content, beside), { problems: { length: 0 }, notes: [expected] })
  }
})

t.test('from init on a laptop to a Pi that is set up', async t => {
  const pi = flash({ '/key.pub': `${sshKey(1)}\n` })
  const card = join(pi.root, SETUP)
  const answers = [
    'greenhouse',
    'North',
    'Asia/Tomsk',
    'Дача',
    ' "pass" #1',
    'ru',
    join(pi.root, 'key.pub'),
    MESH_KEY,
    'RU',
  ]
  const made = await runCli(['init', '--out', join(pi.root, 'boot/firmware')], {
    input: answers.join('\r\n'),
  })
  t.equal(made.status, 0, made.stderr)
  const files = pi.files()
  const [again, dry] = await Promise.all([
    runCli(['init', '--out', card]),
    runCli(['setup', card, '--dry-run']),
  ])
  t.match(again, { status: 1, stderr: /already there.*--force/ })
  t.strictSame(JSON.parse(dry.stdout), {
    WIFI_SSID: 'Дача',
    WIFI_PASSWORD: '***',
    WIFI_COUNTRY: 'RU',
    HOSTNAME: 'north',
    TIMEZONE: 'Asia/Tomsk',
    LANGUAGE: 'ru',
    PROFILE: 'greenhouse',
    SSH_KEY: sshKey(1),
    HERCULES_API_KEY: '***',
    HERCULES_MESH_KEY: '***',
    bootConfig: ['gpio=17=op,dh', 'gpio=22=op,dl', 'gpio=23=op,dl', 'dtparam=i2c_arm=on'],
    notes: [],
  })
  t.strictSame(pi.files(), files, 'neither changed anything')

  t.match(await runCli(['setup', card, '--root', pi.root]), { status: 0, stdout: /^Result: OK/ })
  const HERCULES_API_KEY = /HERCULES_API_KEY=(.+)/.exec(made.stdout)[1]
  t.strictSame(pi.variables(), { HERCULES_API_KEY, HERCULES_MESH_KEY: MESH_KEY })
  t.match(pi.read(KEYFILE), 'psk=\\s"pass" #1\n')
  t.notMatch(JSON.stringify(pi.files('/boot')), HERCULES_API_KEY)

  pi.write(SETUP, 'HOSTNAME=a b')
  t.match(await runCli(['setup', card, '--dry-run']), {
    status: 2,
    stdout: /"problems"/,
    stderr: /:1: HOSTNAME/,
  })
})

const isAPi = existsSync('/lib/systemd/system/hercules-edge-setup.service')
t.test('setup leaves a laptop alone', { skip: isAPi && 'the package is installed here' }, async t => {
  // There is no such file, so nothing could be applied even if it did not refuse.
  const refused = await runCli(['setup', join(scratchFolder(), 'none', 'none.txt')])
  t.match(refused, { status: 1, stderr: /Nothing was changed.*--dry-run/ })
})

t.test('init writes a valid profile, and nothing after a wrong answer', async t => {
  const cwd = scratchFolder()
  const [, wrong] = await Promise.all([
    runCli(['init'], { cwd, input: 'shed.yaml\ncold-chain\nShed: ${1} #2\n' }),
    runCli(['init'], { cwd, input: '\ngrenhouse\nnorth\n' }),
  ])
  t.equal((await loadAgentProfile(join(cwd, 'shed.yaml'), {})).profile.agent.name, 'Shed: ${1} #2')
  t.match(wrong, { status: 2, stderr: /Did you mean greenhouse\?/ })
  t.notOk(existsSync(join(cwd, 'hercules-setup.txt')))
})

t.test('init writes the language that was asked for into a profile', async t => {
  const cwd = scratchFolder()
  await runCli(['init', '--out', 'shed.yaml'], { cwd, input: 'cold-chain\nShed\nUTC\n\nru\n' })
  t.equal((await loadAgentProfile(join(cwd, 'shed.yaml'), {})).profile.agent.language, 'ru')
})

t.test('at boot, Node starts only for something new, and one reboot never leads to another', async t => {
  const pi = flash({ [PROFILE]: '', '/var/lib/hercules-edge-setup/applied.json': '' })
  const program = (name, body = '') => {
    pi.write(`/bin/${name}`, `#!/bin/sh\necho ${name}\n${body}`)
    chmodSync(join(pi.root, 'bin', name), 0o755)
  }
  const boot = () => {
    const env = { PATH: `${pi.root}/bin:${process.env.PATH}` }
    return spawnSync('sh', [packagePath('systemd/first-boot.sh'), pi.root], { env, encoding: 'utf8' })
      .stdout.split('\n')
      .join(' ')
      .trim()
  }
  program('systemctl')
  program('sync')
  program('hercules-edge')
  t.strictSame([boot(), boot()], ['hercules-edge', ''])
  for (const path of ['/boot/firmware/HERCULES-SETUP.TXT.txt', '/boot/firmware/mine.yml', PROFILE]) {
    pi.write(path, 'new')
    t.strictSame([boot(), boot()], ['hercules-edge', ''], path)
  }
  program('hercules-edge', 'exit 2')
  pi.write(SETUP, 'a mistake')
  t.strictSame([boot(), boot()], ['hercules-edge', ''])
  program('hercules-edge', `echo more >>'${join(pi.root, CONFIG)}'; exit 1`)
  pi.write(SETUP, 'a failure')
  const boots = [boot(), boot(), boot()]
  t.strictSame(boots, ['hercules-edge sync systemctl', 'hercules-edge', 'hercules-edge sync systemctl'])

  const unit = readFileSync(packagePath('systemd/hercules-edge-setup.service'), 'utf8')
  t.match(unit, /^Before=hercules-edge.service/m)
  t.notMatch(unit, /^RequiredBy=/m)
})
