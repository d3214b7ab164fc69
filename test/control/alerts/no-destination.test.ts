import t from 'tap'
import { MODULES } from '../../../src/commands/load-profile.ts'
import { checkAlerts } from '../../../src/commands/doctor/alerts.ts'
import { fileWith } from '../../commands/simulate/support.ts'
import { runCli } from '../../support/process.ts'
import { startRig } from '../../support/rig.ts'

const NOWHERE = /Alerts go nowhere/
const NTFY = 'alerts: { ntfy: { url: "http://127.0.0.1:9/topic" } }'

t.test('check says where alerts go, or that they go nowhere', async t => {
  const check = more => runCli(['check', fileWith(`extends: cold-chain\n${more}`, 'profile.yaml')])
  t.match(await check('hub: { url: "http://127.0.0.1:9" }'), { status: 0, stdout: NOWHERE })
  t.match((await check(NTFY)).stdout, /^Alerts: +ntfy$/m)
})

t.test('for doctor and the dashboard, a bot counts only once a chat is paired', async t => {
  const rig = await startRig(t, 'telegram: { token: "123456:abcdefghijklmnopqrstuvwxyzABCDEFGHI" }')
  const { records, profile } = rig.runtime
  const verdicts = async () => {
    await records.store.flush()
    return [
      (await checkAlerts({ profile, modules: MODULES }, rig.folder)).status,
      (await rig.get('/api/alerts')).hasDestination,
    ]
  }
  t.strictSame(await verdicts(), ['warning', false])
  records.notices.deliverTo(new Map([['telegram:1', async () => {}]]))
  t.strictSame(await verdicts(), ['ok', true])
})

t.test('the log says so at the start', async t => {
  const said = async profile =>
    (await startRig(t, profile)).logged.filter(({ message }) => NOWHERE.test(message))
  t.has(await said('cold-chain'), { length: 1, 0: { level: 'warn' } })
  t.strictSame(await said(`extends: cold-chain\n${NTFY}`), [])
})
