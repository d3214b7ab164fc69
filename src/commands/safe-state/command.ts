import { withCredentials } from '../../base/systemd-credentials.ts'
import { dataFolder } from '../../access/data-folder.ts'
import { safeState } from './safe-state.ts'
import { flag, parse, required, text } from '../../cli/arguments.ts'
import { isServiceFolder, runAsServiceUser } from '../../cli/installed.ts'
import { print } from '../../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const {
    values: { simulate, data },
    positionals,
  } = parse(args, { simulate: flag, data: text }, 1)
  // systemd sets this for ExecStopPost, where it gives no credentials, or a folder that cannot be read.
  const justEnded = process.env.SERVICE_RESULT !== undefined
  const env = justEnded ? process.env : withCredentials(process.env, [])
  const profile = required(positionals[0], 'PROFILE')
  const folder = dataFolder(data, simulate, env)
  if (isServiceFolder(folder)) return runAsServiceUser(['safe-state', ...args], env)
  const { outputs, profileError } = await safeState({ profile, simulate, folder, env, justEnded })
  const levels =
    outputs.map(({ id, safe }) => `${id} ${safe ? 'on' : 'off'}`).join(', ') || 'there are no outputs'
  print(
    `Safe${simulate ? ' (simulated)' : ''}${profileError ? ', by the last valid profile' : ''}: ${levels}.`,
  )
  // systemd gives ExecStopPost no credentials, so a sound profile can fail here. The agent reports a broken one.
  if (profileError && !justEnded) throw profileError
  return 0
}
