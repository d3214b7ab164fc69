import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { budgetSection, llmSection, providersFrom } from '../../../src/assistant/models/config.ts'
import { loadProfile } from '../../../src/base/profile/load.ts'
import { scratchFolder } from '../../support/storage.ts'

const YANDEX = { YANDEX_API_KEY: 'AQVN-secret', YANDEX_FOLDER_ID: 'b1gfolder' }

function load(yaml) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, yaml)
  return loadProfile(file, { drivers: {}, sections: { llm: llmSection, budget: budgetSection }, env: YANDEX })
}

t.test('a chain is read as people type it, and its keys are masked when shown', async t => {
  const { profile, resolved } = await load(`
llm:
  - { provider: YandexGPT, apiKey: "\${YANDEX_API_KEY}", folderId: "\${YANDEX_FOLDER_ID}", API: Native }
  - { Provider: Ollama, Timeout: 2 min, context: 4096 }
  - { provider: openai, url: "http://127.0.0.1:1234/v1", model: 4.10, apikey: sk-literal }
budget: { tokensPerDay: 5000 }
`)
  t.strictSame(profile.llm, [
    { provider: 'yandexgpt', apiKey: 'AQVN-secret', folderId: 'b1gfolder', api: 'native' },
    { provider: 'ollama', timeout: 120_000, context: 4096 },
    { provider: 'openai', url: 'http://127.0.0.1:1234/v1', model: '4.10', apiKey: 'sk-literal' },
  ])
  t.strictSame(profile.budget, { tokensPerDay: 5000 })
  t.notMatch(JSON.stringify(resolved), /AQVN|sk-literal/)
})

t.test('no section leaves the chain to the environment; an empty list means no model', async t => {
  const { profile } = await load('agent: { name: Shed }')
  t.strictSame(profile.budget, { tokensPerDay: 200_000 })
  t.strictSame(providersFrom(profile.llm, { ...YANDEX, OLLAMA_HOST: '127.0.0.1' }), [
    { provider: 'yandexgpt', apiKey: 'AQVN-secret', folderId: 'b1gfolder' },
    { provider: 'ollama', url: 'http://127.0.0.1:11434' },
  ])
  t.strictSame(providersFrom(profile.llm, { YANDEX_API_KEY: '', OLLAMA_HOST: ' ' }), [])
  t.strictSame(providersFrom((await load('llm: []')).profile.llm, YANDEX), [])
})

t.test('a wrong entry is named, with its fix', async t => {
  for (const [entry, message] of [
    ['provider: olama', /provider.*ollama/],
    ['provider: openai', /needs url.*needs model/s],
    ['provider: yandexgpt', /needs apiKey.*needs folderId/s],
    ['provider: yandexgpt, apiKey: k, folderId: my folder', /not a folder id/],
    ['provider: yandexgpt, apiKey: k, model: "gpt:///yandexgpt"', /not a model/],
    ['provider: yandexgpt, apiKey: k, folderId: a, model: "gpt://b/yandexgpt"', /not folderId/],
    ['provider: ollama, api: native', /Only the yandexgpt provider takes api/],
    ['provider: ollama, timeout: 30', /no unit/],
  ]) {
    await t.rejects(load(`llm: [{ ${entry} }]`), { message }, entry)
  }
  await t.resolves(load('llm: [{ provider: yandexgpt, apiKey: k, model: "gpt://b/yandexgpt/rc" }]'))
})

t.test('OLLAMA_HOST is read as Ollama reads it', async t => {
  const forms = {
    'desktop.local': 'http://desktop.local:11434',
    'desktop.local:80': 'http://desktop.local',
    ':1234': 'http://127.0.0.1:1234',
    '0.0.0.0': 'http://127.0.0.1:11434',
    'http://0.0.0.0:1234/': 'http://127.0.0.1:1234',
    '::': 'http://[::1]:11434',
    '::1': 'http://[::1]:11434',
    '[::1]': 'http://[::1]:11434',
    '[::1]:1234': 'http://[::1]:1234',
    'http://desktop.local': 'http://desktop.local',
    'https://desktop.local/ollama/': 'https://desktop.local/ollama',
    'desktop.local/ollama': 'http://desktop.local:11434/ollama',
    ' "desktop.local:1234" ': 'http://desktop.local:1234',
    'ollama.com': 'https://ollama.com',
  }
  for (const [OLLAMA_HOST, url] of Object.entries(forms)) {
    t.equal(providersFrom(undefined, { OLLAMA_HOST })[0].url, url, OLLAMA_HOST)
  }
})

t.test("OLLAMA_API_KEY goes only to Ollama's cloud, over https", async t => {
  const urls = ['https://ollama.com/api', 'http://ollama.com', 'https://ollama.com.example', undefined]
  const providers = providersFrom(
    urls.map(url => ({ provider: 'ollama', url })),
    { OLLAMA_API_KEY: 'key' },
  )
  t.strictSame(
    providers.map(provider => provider.apiKey),
    ['key', undefined, undefined, undefined],
  )
})

t.test('a wrong variable is named, and its value is not', async t => {
  for (const [env, message] of [
    [{ YANDEX_API_KEY: 'AQVN-secret' }, /^YANDEX_API_KEY is set but YANDEX_FOLDER_ID is not/],
    [{ YANDEX_FOLDER_ID: 'b1gfolder' }, /^YANDEX_FOLDER_ID is set but YANDEX_API_KEY is not/],
    [{ ...YANDEX, YANDEX_API_KEY: 'Api-Key AQVN' }, /^YANDEX_API_KEY has a space(?!.*AQVN)/],
    [{ ...YANDEX, YANDEX_FOLDER_ID: 'папка' }, /not a folder id/],
    [{ OLLAMA_HOST: 'desktop:99999' }, /^OLLAMA_HOST is not an address/],
    [{ OLLAMA_HOST: 'ftp://desktop' }, /^OLLAMA_HOST is not an address/],
  ]) {
    t.throws(() => providersFrom(undefined, env), { code: 'BAD_ENVIRONMENT', message })
  }
})
