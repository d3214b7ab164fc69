/** An x86 virtual machine with no disk and no network: Debian's kernel, busybox, this Node and the built product. */
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const here = fileURLToPath(new URL('.', import.meta.url))
const repo = join(here, '../../..')
const kernel = join(repo, '.cache/kernel')
const PACKAGES = [
  'koffi',
  '@koromix/koffi-linux-x64',
  'epoll',
  'onoff',
  'i2c-bus',
  'valibot',
  'fastest-levenshtein',
]

export function program(name, debianPackage) {
  const folders = process.env.PATH.split(delimiter)
  const path = folders.map(folder => join(folder, name)).find(existsSync)
  if (!path) throw new Error(`${name} is missing. Run "apt-get install ${debianPackage}".`)
  return path
}

/** Builds the machine in `folder`. The command boots it and prints the guest's TAP report. */
export function buildMachine(folder) {
  if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error('This test needs x86-64 Linux.')
  const qemu = program('qemu-system-x86_64', 'qemu-system-x86')
  execFileSync(join(repo, '.ci/fetch-kernel'))
  const [initrd, consoleLog] = [join(folder, 'initrd'), join(folder, 'console.log')]
  const root = buildRoot(join(folder, 'root'))
  const input = readdirSync(root, { recursive: true }).join('\n')
  const cpio = ['--create', '--format=newc', '--quiet', `--file=${initrd}`]
  execFileSync(program('cpio', 'cpio'), cpio, { cwd: root, input })
  const args = [
    ['-accel', 'tcg', '-m', '1024', '-nodefaults', '-nic', 'none', '-display', 'none', '-no-reboot'],
    ['-kernel', join(kernel, 'vmlinuz'), '-initrd', initrd, '-append', 'console=ttyS0 quiet panic=-1'],
    ['-serial', `file:${consoleLog}`, '-serial', 'stdio'],
  ]
  return { qemu, args: args.flat(), consoleLog }
}

function buildRoot(root) {
  const copy = (from, to) => cpSync(from, join(root, to), { recursive: true, dereference: true })
  for (const name of ['proc', 'sys', 'dev', 'tmp', 'app']) mkdirSync(join(root, name), { recursive: true })
  copy(join(here, 'init'), 'init')
  copy(program('busybox', 'busybox-static'), 'bin/busybox')
  copy(process.execPath, 'bin/node')
  for (const library of librariesOf(process.execPath)) copy(library, library)
  for (const name of readdirSync(kernel).filter(name => name.endsWith('.ko'))) {
    copy(join(kernel, name), join('modules', name))
  }
  for (const name of withDependencies(PACKAGES)) {
    copy(join(repo, 'node_modules', name), join('app/node_modules', name))
  }
  execFileSync(join(repo, 'node_modules/.bin/tsc'), ['--project', here, '--outDir', join(root, 'app')])
  writeFileSync(join(root, 'app/package.json'), '{ "type": "module" }')
  return root
}

function librariesOf(binary) {
  return execFileSync('ldd', [binary], { encoding: 'utf8' }).match(/\/\S+/g)
}

function withDependencies(names) {
  const all = new Set(names)
  for (const name of all) {
    const { dependencies = {} } = JSON.parse(
      readFileSync(join(repo, 'node_modules', name, 'package.json'), 'utf8'),
    )
    for (const needed of Object.keys(dependencies)) all.add(needed)
  }
  return all
}
