/** The bubblewrap command line: everything that a declared program can see is listed here. */
import { basename } from 'node:path'
import { isInside } from './paths.ts'

const MIB = 1024 * 1024
const FOLDER = '/folder'

/** Programs and libraries, read-only. */
const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib64']
const SETTINGS = ['/etc/alternatives', '/etc/ld.so.cache', '/etc/localtime']
/** These devices are allowed because no hardware is behind them and most programs need them. */
const PSEUDO_DEVICES = ['/dev/null', '/dev/zero', '/dev/urandom']
const ENVIRONMENT = { PATH: '/usr/local/bin:/usr/bin:/bin', HOME: '/tmp', LANG: 'C.UTF-8' }

/** The program is limited so that it cannot starve the agent, which has outputs to control. */
const LIMITS = [
  ['/usr/bin/prlimit', `--data=${256 * MIB}`, `--fsize=${64 * MIB}`, '--nproc=64', '--core=0', '--'],
  ['/usr/bin/nice', '-n', '10', '--'],
].flat()

export interface Sandbox {
  /** `real` has links resolved. `path` is as declared, since some programs act on the name they run under. */
  readonly program: { readonly path: string; readonly real: string }
  readonly folder: string | undefined
  readonly writable: boolean
  /** The real paths to hide, in case they lie among the system's files that the sandbox shows. */
  readonly hidden: readonly { readonly path: string; readonly isFolder: boolean }[]
}

/** Returns bubblewrap's arguments. The caller appends the command to run in the sandbox. */
export function sandboxArguments({ program, folder, writable, hidden }: Sandbox): string[] {
  const covers = hidden
    .filter(({ path }) => isSystem(path))
    .map(({ path, isFolder }) =>
      isFolder ? ['--tmpfs', path, '--remount-ro', path] : ['--ro-bind', '/dev/null', path],
    )
  return [
    ['--unshare-all', '--unshare-user', '--disable-userns', '--cap-drop', 'ALL'],
    ['--die-with-parent', '--new-session', '--hostname', 'sandbox', '--clearenv'],
    ...Object.entries(ENVIRONMENT).map(([name, value]) => ['--setenv', name, value]),
    ...[...SYSTEM, ...SETTINGS].map(path => ['--ro-bind-try', path, path]),
    ...covers,
    ...PSEUDO_DEVICES.map(path => ['--dev-bind', path, path]),
    ['--size', String(16 * MIB), '--tmpfs', '/tmp'],
    pathInside(program) === program.path ? [] : ['--ro-bind', program.real, pathInside(program)],
    folder === undefined
      ? ['--chdir', '/tmp']
      : [writable ? '--bind' : '--ro-bind', folder, FOLDER, '--chdir', FOLDER],
    ['--remount-ro', '/', '--'],
    LIMITS,
  ].flat()
}

/** A program outside the system's folders is mounted alone, so the files beside it stay hidden. */
export function pathInside({ path, real }: Sandbox['program']): string {
  return isSystem(path) && isSystem(real) ? path : `/program/${basename(path)}`
}

function isSystem(path: string): boolean {
  return SYSTEM.some(folder => isInside(path, folder))
}
