import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { runCli, startAgent } from '../support/process.ts'
import { scratchFolder } from '../support/storage.ts'

t.test(
  'the four commands work beside a real process, and its key and identity survive a restore',
  async t => {
    const agent = await startAgent(t, 'greenhouse')
    const cwd = scratchFolder()
    writeFileSync(join(cwd, 'quiet.yaml'), 'extends: greenhouse\nmesh: { mdns: off }')
    const cli = (...args) => runCli([...args, '--data', agent.folder], { cwd })
    const fingerprint = async ({ api }) => (await api('GET', '/agent.manifest.json')).body.fingerprint
    const before = await fingerprint(agent)

    const [backup, report, doctor] = await Promise.all([
      cli('backup', 'saved'),
      cli('report', '--from', 'yesterday', '--channel', 'soil', '--separator', ';', '--out', 'soil.csv'),
      cli('doctor', 'quiet.yaml', '--simulate', '--host', '127.0.0.1', '--json'),
    ])
    t.match(backup, { status: 0, stdout: /holds secrets/ })
    t.match(report, { status: 0, stdout: /^Wrote soil.csv: soil, from/, stderr: /last minute/ })
    t.match(readFileSync(join(cwd, 'soil.csv'), 'utf8'), /;soil;[\d,]+;%;ok;/)
    const { ok, checks } = JSON.parse(doctor.stdout)
    t.equal(doctor.status, ok ? 0 : 1)
    t.match(
      checks.find(({ check }) => check === 'sensors'),
      { status: 'ok', message: /running agent/ },
    )
    t.match(await cli('restore', 'saved'), { status: 1, stderr: /Stop it/ })

    await agent.kill()
    t.match(await cli('restore', 'saved'), { status: 0, stdout: /kept in .*before-restore-/ })
    const again = await startAgent(t, 'greenhouse', { folder: agent.folder })
    t.strictSame([again.key, await fingerprint(again)], [agent.key, before])
    t.equal((await again.api('PUT', '/api/outputs/pump', { on: true })).status, 409)
  },
)

t.test('a failed check exits with 1, and wrong usage with 2', async t => {
  const [doctor, report] = await Promise.all([
    runCli(['doctor', 'no-such-profile', '--simulate', '--host', '127.0.0.1']),
    runCli(['report', '--format', 'pdf']),
  ])
  t.match(doctor, { status: 1, stdout: /^FAILED +profile[^]*Failed: profile/ })
  t.match(report, { status: 2, stderr: /html or csv/ })
})
