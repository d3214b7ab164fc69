#!/usr/bin/env node
import { codeOf, HerculesError } from '../base/errors.ts'
import { nearest } from '../base/nearest.ts'
import { VERSION } from '../base/package.ts'
import { COMMANDS } from '../commands/index.ts'
import { print, printError, usageError } from './terminal.ts'

const USAGE_CODES = ['USAGE', 'INVALID_PROFILE', 'BAD_ENVIRONMENT', 'BAD_MESH_KEY']

async function main([name = 'help', ...args]: string[]): Promise<number> {
  if (['--version', '-v', 'version'].includes(name)) return print(VERSION)
  // Modules load only for their own commands, so that `safe-state` does not wait for them.
  const commands = Object.hasOwn(COMMANDS, name) ? COMMANDS : await allCommands()
  if (['--help', '-h', 'help'].includes(name))
    return args[0] ? main([args[0], '--help']) : print(overview(commands))
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined
  if (!command) {
    const near = nearest(name, Object.keys(commands))
    throw usageError(
      `There is no command "${name}". ${near ? `Did you mean ${near}?` : 'See hercules-edge --help.'}`,
    )
  }
  const usage = `Usage: hercules-edge ${name} ${command.usage}`
  if (args.includes('--help') || args.includes('-h')) return print(`${usage}\n\n${command.summary}`)
  if (process.geteuid?.() === 0) (await import('./installed.ts')).actForService(name, args)
  try {
    return await (await command.load()).main(args)
  } catch (error) {
    throw codeOf(error) === 'USAGE' && error instanceof Error
      ? usageError(`${error.message}\n${usage}`)
      : error
  }
}

async function allCommands(): Promise<typeof COMMANDS> {
  const modules = await import('../modules/index.ts')
  return Object.values(modules).reduce((all, { commands }) => ({ ...all, ...commands }), COMMANDS)
}

function overview(commands: typeof COMMANDS): string {
  const rows = Object.entries(commands).map(([name, { summary }]) => `  ${name.padEnd(12)} ${summary}`)
  return ['Usage: hercules-edge COMMAND [--help]', '', ...rows].join('\n')
}

// `| head` closing the pipe, or a closed terminal, must not kill an agent that holds a pump.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

try {
  process.exitCode = await main(process.argv.slice(2))
} catch (error) {
  if (!(error instanceof HerculesError)) throw error
  printError(error.message)
  process.exitCode = USAGE_CODES.includes(error.code) ? 2 : 1
}
