import { backUp } from './backup.ts'
import { dataFolder } from '../../access/data-folder.ts'
import { systemClock } from '../../base/system-clock.ts'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { print, printError } from '../../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { force: flag, data: text, simulate: flag }, 1)
  const file = required(positionals[0], 'FILE')
  const folder = dataFolder(values.data, values.simulate, process.env)
  const backup = await backUp({ folder, file, force: values.force, clock: systemClock() })
  const size = `${(backup.bytes / 1e6).toFixed(1)} MB`
  print(`Saved and verified ${file} (${size}): the database and the other files of ${folder}.`)
  print('It holds secrets, such as keys, and is not encrypted. Keep it private, and off this machine.')
  if (!backup.private) printError('That disk keeps no permissions, so anyone who has it can read the file.')
  if (backup.leftOut.length > 0) printError(`Left out, as not ordinary files: ${backup.leftOut.join(', ')}.`)
  return 0
}
