import { restore } from './restore.ts'
import { dataFolder } from '../../access/data-folder.ts'
import { readLastProfile } from '../../base/last-profile.ts'
import { formatLocal } from '../../base/local-format.ts'
import { systemClock } from '../../base/system-clock.ts'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { print } from '../../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { data: text, simulate: flag }, 1)
  const file = required(positionals[0], 'FILE')
  const folder = dataFolder(values.data, values.simulate, process.env)
  const { role, madeAt, kept } = await restore({ folder, file, clock: systemClock() })
  const last = readLastProfile(folder)
  const zone = last?.agent.timezone ?? 'UTC'
  print(
    `Restored ${last?.agentId ?? `the ${role}`} in ${folder}, as of ${formatLocal(madeAt, zone)} (${zone}).`,
  )
  if (kept) print(`What was there is kept in ${kept}. Delete it once all is well.`)
  if (role === 'agent') print('When the agent starts, each output waits out its rest before it switches.')
  return 0
}
