import { withCredentials } from '../base/systemd-credentials.ts'
import { unlessItFails } from '../access/secrets.ts'
import type { Environment } from '../base/profile/environment.ts'
import { messageOf } from '../base/errors.ts'
import { printError } from './terminal.ts'

/** The variables of an agent or hub. What systemd meant for it alone is kept from the programs that it runs. */
export function serviceEnvironment(): Environment {
  const env = withReadableCredentials({ ...process.env })
  // timedatectl would report its exit to this socket, and systemd would log a complaint each time.
  delete process.env.NOTIFY_SOCKET
  delete process.env.CREDENTIALS_DIRECTORY
  return env
}

/** Credentials that cannot be read must not stop the rules. Loading the keys meets the failure again, and alerts. */
function withReadableCredentials(env: Environment): Environment {
  try {
    return withCredentials(env)
  } catch (error) {
    // A profile that needs the variable may stop the start before any alert is raised.
    printError(messageOf(error))
    return unlessItFails(() => withCredentials(env, [])) ?? env
  }
}
