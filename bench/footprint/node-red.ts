/** Node-RED 4 from npm, with its defaults but for what would leave this machine. */
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'

const HOME = resolve('.cache/node-red')
const PACKAGE = join(HOME, 'node_modules/node-red')

const SETTINGS = {
  uiHost: '127.0.0.1',
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  diagnostics: { enabled: false, ui: false },
  externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { palette: { catalogues: [] }, projects: { enabled: false } },
}

const answer = (sensor, unit) => ({
  id: sensor,
  type: 'function',
  func: `const result = { value: flow.get('${sensor}') ?? null, unit: '${unit}' }
    msg.payload = { requestId: msg.payload.requestId, status: 'ok', mode: 'skill', result }
    return msg`,
  wires: [['reply']],
})

const setFan = (id, on) => ({
  id,
  type: 'change',
  rules: [{ t: 'set', p: 'fan', pt: 'flow', to: String(on), tot: 'bool' }],
  wires: [[]],
})

const NODES = [
  { id: 'request', type: 'http in', method: 'post', url: '/api/mesh/intent', wires: [['route']] },
  {
    id: 'route',
    type: 'switch',
    property: 'payload.payload.message',
    checkall: 'false',
    rules: ['temperature', 'soil'].map(word => ({ t: 'regex', v: word, vt: 'str', case: true })),
    wires: [['temperature'], ['soil']],
  },
  answer('temperature', '°C'),
  answer('soil', '%'),
  { id: 'reply', type: 'http response', wires: [] },

  { id: 'tick', type: 'inject', repeat: '1', once: true, onceDelay: 0.01, wires: [['sense']] },
  {
    id: 'sense',
    type: 'function',
    func: `msg.payload = Math.round(240 + 60 * Math.sin(Date.now() / 5000)) / 10
      flow.set(['temperature', 'soil'], [msg.payload, 41])
      return msg`,
    wires: [['rule']],
  },
  {
    id: 'rule',
    type: 'switch',
    property: 'payload',
    checkall: 'false',
    rules: [
      { t: 'gt', v: '28', vt: 'num' },
      { t: 'lt', v: '26', vt: 'num' },
    ],
    wires: [['fan-on'], ['fan-off']],
  },
  setFan('fan-on', true),
  setFan('fan-off', false),
]

/** Gives its version. */
export function installNodeRed() {
  if (!existsSync(PACKAGE)) {
    mkdirSync(HOME, { recursive: true })
    const quietly = ['--no-audit', '--no-fund', '--loglevel=error']
    execFileSync('npm', ['install', '--prefix', HOME, ...quietly, 'node-red@4'], { stdio: ['ignore', 2, 2] })
  }
  return JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8')).version
}

export function nodeRedArguments(folder, port) {
  const flow = [{ id: 'tab', type: 'tab' }, ...NODES.map(node => ({ z: 'tab', x: 0, y: 0, ...node }))]
  writeFileSync(join(folder, 'flows.json'), JSON.stringify(flow))
  writeFileSync(join(folder, 'settings.js'), `module.exports = ${JSON.stringify(SETTINGS)}`)
  return [join(PACKAGE, 'red.js'), '--userDir', folder, '--port', String(port)]
}
