import { withCredentials } from '../../base/systemd-credentials.ts'
import { dataFolder } from '../../access/data-folder.ts'
import { examine, type Result } from './doctor.ts'
import { flag, hostOf, parse, text } from '../../cli/arguments.ts'
import { isServiceFolder, runAsServiceUser, services } from '../../cli/installed.ts'
import { print, printJson } from '../../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { simulate: flag, data: text, host: text, json: flag }, 1)
  const { simulate, data, host, json } = values
  const [given] = positionals
  const profile = given ?? services()[0]?.profile ?? 'empty'
  const env = withCredentials(process.env)
  const options = { profile, simulate, folder: dataFolder(data, simulate, env), host: hostOf(host), env }
  if (isServiceFolder(options.folder))
    return runAsServiceUser(['doctor', ...args, ...(given ? [] : [profile])], env)
  const checks: Result[] = []
  for await (const result of examine(options)) {
    checks.push(result)
    if (!json) print(line(result))
  }
  const failures = [...new Set(checks.filter(({ status }) => status === 'failed').map(({ check }) => check))]
  const ok = failures.length === 0
  if (json) printJson({ ok, simulated: simulate, checks })
  else print(ok ? '\nNo check failed.' : `\nFailed: ${failures.join(', ')}.`)
  return ok ? 0 : 1
}

function line({ status, check, message }: Result): string {
  return `${(status === 'failed' ? 'FAILED' : status).padEnd(8)} ${check.padEnd(12)} ${message}`
}
