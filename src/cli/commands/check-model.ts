import { withCredentials } from '../../app/credentials.ts'
import { loadAgentProfile } from '../../app/profile.ts'
import { providersFrom } from '../../llm/config.ts'
import { probeProviders } from '../../llm/probe.ts'
import { HerculesError } from '../../runtime/errors.ts'
import { systemClock } from '../../runtime/system-clock.ts'
import { flag, parse } from '../arguments.ts'
import { services } from '../installed.ts'
import { print, printJson, table } from '../terminal.ts'

export async function main(args: string[]): Promise<number> {
  const {
    values,
    positionals: [name = services()[0]?.profile ?? 'empty'],
  } = parse(args, { json: flag }, 1)
  const env = withCredentials(process.env)
  const { profile } = await loadAgentProfile(name, env)
  const providers = providersFrom(profile.llm, env)
  if (providers.length === 0) {
    const fix =
      'Set YANDEX_API_KEY and YANDEX_FOLDER_ID, or OLLAMA_HOST, or give a profile with an llm section.'
    throw new HerculesError('NO_MODEL', `No model is configured. ${fix}`)
  }
  const results = await probeProviders(providers, systemClock())
  if (values.json) printJson({ providers: results })
  else
    print(
      table(
        results.map(it => [
          it.ok ? 'ok' : 'FAILED',
          it.name,
          `${Math.round(it.ms)} ms`,
          `${it.tokens} tokens`,
          it.detail,
        ]),
      ),
    )
  return results.every(result => result.ok) ? 0 : 1
}
