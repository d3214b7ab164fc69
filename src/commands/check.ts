import { destinationsIn, NO_DESTINATION } from '../control/alerts/config.ts'
import { withCredentials } from '../base/systemd-credentials.ts'
import { loadAgentProfile } from './load-profile.ts'
import { ProfileError } from '../base/profile/problems.ts'
import { ruleWarnings } from '../control/rules/warnings.ts'
import { flag, parse, required } from '../cli/arguments.ts'
import { print, printJson } from '../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { json: flag }, 1)
  const name = required(positionals[0], 'PROFILE')
  try {
    const { profile, resolved, modules } = await loadAgentProfile(name, withCredentials(process.env))
    if (values.json) return printJson(resolved)
    const ids = (items: readonly { id: string }[]): string => items.map(item => item.id).join(', ') || 'none'
    const chats = modules.flatMap(module => module.alertDestination?.(profile) ?? [])
    const destinations = [...destinationsIn(profile.alerts), ...chats]
    return print(
      [
        `${name} is valid.`,
        `Channels: ${ids(profile.sensors.flatMap(sensor => sensor.channels))}`,
        `Outputs:  ${ids(profile.outputs)}`,
        `Rules:    ${Object.keys(profile.rules).join(', ') || 'none'}`,
        destinations.length > 0 ? `Alerts:   ${destinations.join(', ')}` : NO_DESTINATION,
        ...ruleWarnings(profile.rules, profile).map(warning => `Warning: ${warning}`),
      ].join('\n'),
    )
  } catch (error) {
    if (values.json && error instanceof ProfileError)
      printJson({ problems: error.problems.map(problem => ({ ...problem, text: undefined })) })
    throw error
  }
}
