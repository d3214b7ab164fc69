import { discover } from './discover.ts'
import { streamLog } from '../../base/log.ts'
import { durationOf, flag, hostOf, parse, text } from '../../cli/arguments.ts'
import { print, printJson, table } from '../../cli/terminal.ts'

const NONE_FOUND = `No agents found.
mDNS does not cross subnets or VPNs, and guest Wi-Fi often blocks it. An agent can still be reached by its address: ask --url.`

export async function main(args: string[]): Promise<number> {
  const { values } = parse(args, { host: text, wait: text, json: flag }, 0)
  const agents = await discover(
    hostOf(values.host),
    durationOf(values.wait ?? '2s', '--wait'),
    streamLog(process.stderr),
  )
  if (values.json) return printJson({ agents })
  const rows = agents.map(({ agentId, role, url, displayName, simulated }) => [
    agentId,
    role,
    url,
    displayName === null
      ? '(its manifest cannot be read)'
      : `${displayName}${simulated ? ' (simulated)' : ''}`,
  ])
  return print(table(rows) || NONE_FOUND)
}
