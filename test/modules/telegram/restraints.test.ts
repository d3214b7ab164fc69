import t from 'tap'
import { TOKEN } from './bot-server.ts'
import { OWNER, startChatRig } from './chat-rig.ts'

t.test('a lock reaches the chat with its cause, and the sentence that it names clears it', async t => {
  const rig = await startChatRig(t)
  await rig.reload(
    rig.profileWith(TOKEN).replace('gpio: 17,', 'gpio: 17, expect: { that: temp > 6, within: 5s },'),
  )
  await rig.chat(OWNER, 'turn on the pump')
  const alert = await rig.next(OWNER, () => rig.pass('5s'), { hurry: true })
  t.match(alert.text, /pump is locked off: it ran for 5s without temp > 6 \(temp = 5 °C\).*"unlock pump"/)
  t.match(await rig.chat(OWNER, 'включи насос'), /действует блокировка.*«разблокируй насос»/)
  await rig.chat(OWNER, 'unlock pump')
  t.match(await rig.chat(OWNER, 'turn on the pump'), 'The pump is now on')
})
