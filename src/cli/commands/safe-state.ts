import { withCredentials } from '../../app/credentials.ts'
import { dataFolder } from '../../app/data-folder.ts'
import { safeState } from '../../app/safe-state.ts'
import { flag, parse, required, text } from '../arguments.ts'
import { print } from '../terminal.ts'

export async function main(args: string[]): Promise<number> {
  const {
    values: { simulate, data },
    positionals,
  } = parse(args, { simulate: flag, data: text }, 1)
  const env = withCredentials(process.env)
  const profile = required(positionals[0], 'PROFILE')
  const { outputs, profileError } = await safeState({
    profile,
    simulate,
    folder: dataFolder(data, simulate, env),
    env,
  })
  const levels =
    outputs.map(({ id, safe }) => `${id} ${safe ? 'on' : 'off'}`).join(', ') || 'there are no outputs'
  print(
    `Safe${simulate ? ' (simulated)' : ''}${profileError ? ', by the last valid profile' : ''}: ${levels}.`,
  )
  if (profileError) throw profileError
  return 0
}
