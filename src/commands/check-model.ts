import { withCredentials } from '../base/systemd-credentials.ts'
import { loadAgentProfile } from './load-profile.ts'
import { providersFrom } from '../assistant/models/config.ts'
import { probeProviders } from '../assistant/models/probe.ts'
import { HerculesError } from '../base/errors.ts'
import { systemClock } from '../base/system-clock.ts'
import { flag, parse } from '../cli/arguments.ts'
import { services } from '../cli/installed.ts'
import { printEither, table } from '../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { json: flag }, 1)
  const [name = services()[0]?.profile ?? 'empty'] = positionals
  const env = withCredentials(process.env)
  const { profile } = await loadAgentProfile(name, env)
  const providers = providersFrom(profile.llm, env)
  if (providers.length === 0) {
    const fix =
      'Set YANDEX_API_KEY and YANDEX_FOLDER_ID, or OLLAMA_HOST, or give a profile with an llm section.'
    throw new HerculesError('NO_MODEL', `No model is configured. ${fix}`)
  }
  const results = await probeProviders(providers, systemClock())
  const rows = results.map(it => [
    it.ok ? 'ok' : 'FAILED',
    it.name,
    `${Math.round(it.ms)} ms`,
    `${it.tokens} tokens`,
    it.detail,
  ])
  printEither(values.json, { providers: results }, () => table(rows))
  return results.every(result => result.ok) ? 0 : 1
}
