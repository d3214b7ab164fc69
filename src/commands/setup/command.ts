import { existsSync, realpathSync, statSync } from 'node:fs'
import { applySetup } from './apply.ts'
import { bootConfigOf } from './boot-config.ts'
import { findSetupFile } from './card.ts'
import { planSetup } from './plan.ts'
import { TargetPi, thisMachine } from './machine.ts'
import { readApplied } from './record.ts'
import { describeStatus } from './status.ts'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { print, printError, printJson, usageError } from '../../cli/terminal.ts'

const EXIT_STATUS = { done: 0, failed: 1, invalid: 2 }

export async function main(args: string[]): Promise<number> {
  // A dry run prints JSON anyway, and takes --json as every command that prints data does.
  const { values, positionals } = parse(args, { 'dry-run': flag, root: text, json: flag }, 1)
  const path = required(positionals[0], 'FILE')
  const machine = values.root === undefined ? thisMachine() : machineIn(values.root)
  if (values['dry-run']) return dryRun(path, machine instanceof TargetPi ? machine : undefined)
  if (!(machine instanceof TargetPi)) throw machine

  const file = findSetupFile(path, readApplied(machine))
  if (!existsSync(path) && !existsSync(file.path)) throw usageError(`There is no file ${path}.`)
  // The service's user must be able to read its profile, whatever root's own mask is.
  process.umask(0o022)
  const status = await applySetup(file, machine)
  if (values.json) printJson(status)
  else (status.result === 'done' ? print : printError)(describeStatus(status))
  return EXIT_STATUS[status.result]
}

async function dryRun(path: string, machine: TargetPi | undefined): Promise<number> {
  const file = findSetupFile(path, readApplied(machine))
  if (!existsSync(file.path)) throw usageError(`There is no file ${file.path}.`)
  const { chosen } = await planSetup(file, machine)
  const { problems, notes } = file
  if (problems.length === 0) {
    return printJson({
      ...file.masked,
      bootConfig: chosen && bootConfigOf(chosen.loaded, notes).lines,
      notes,
    })
  }
  printJson({ problems })
  printError(problems.join('\n'))
  return EXIT_STATUS.invalid
}

/** Returns a machine whose files are under `root`. Its programs are only named, as they would act here. */
function machineIn(root: string): ReturnType<typeof thisMachine> {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw usageError(`--root ${root} is not a folder.`)
  if (realpathSync(root) === '/') return thisMachine()
  return new TargetPi(realpathSync(root), (...command) =>
    printError(`Not run under --root: ${command.join(' ')}`),
  )
}
