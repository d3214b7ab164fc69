import t from 'tap'
import { AccessRules } from '../../src/access/access-rules.ts'
import { Caller, OWNER } from '../../src/access/caller.ts'
import {
  ALL_PERMISSIONS,
  LOCAL_PERMISSIONS,
  permissionsIn,
  permitting,
} from '../../src/access/permissions.ts'
import { ALL_RIGHTS, MEMORY_RIGHTS, readOnly } from '../../src/base/protocol/rights.ts'

const held = caller => ALL_PERMISSIONS.filter(permission => caller.can(permission))
const rulesWith = peers => new AccessRules('north', { peers, hubs: {}, keys: {}, owner: {}, total: {} })

t.test('a role is a list of permissions', async t => {
  const viewer = new Caller('person:anna', permitting(['acknowledge', 'see_dashboard']))
  t.strictSame(held(viewer), ['acknowledge', 'see_dashboard'])
  t.equal(viewer.can('switch', 'north/pump'), false)
})

t.test('rights come back from permissions as they were, and give no local permission', async t => {
  const lists = ['all', [], ['north/pump', 'channel_history']]
  for (const [index, memory] of MEMORY_RIGHTS.entries())
    for (const outputs of lists)
      for (const logs of [true, false]) {
        const rights = { capabilities: lists[index], outputs, memory, conversations: !logs, logs }
        const caller = new Caller('key:panel', permissionsIn(rights))
        t.strictSame(caller.toRights(), rights)
        t.notOk(LOCAL_PERMISSIONS.some(permission => caller.can(permission)))
      }
})

t.test('a forwarded request keeps what every party has', async t => {
  const rules = rulesWith({ gate: { outputs: ['pump', 'fan'], logs: true }, shed: { outputs: ['all'] } })
  const origin = {
    caller: 'owner',
    byModel: false,
    via: ['shed'],
    rights: { ...ALL_RIGHTS, outputs: ['north/fan'] },
  }
  t.strictSame(rules.onBehalf(rules.caller('peer:gate'), origin).toRights(), {
    capabilities: 'all',
    outputs: ['north/fan'],
    memory: 'none',
    conversations: false,
    logs: false,
  })
})

t.test("the owner's key carries local permissions only for the owner's own request", async t => {
  const rules = rulesWith({})
  const localOf = origin => LOCAL_PERMISSIONS.filter(it => rules.onBehalf(OWNER, origin).can(it))
  t.strictSame(localOf({ caller: 'owner', rights: readOnly() }), LOCAL_PERMISSIONS)
  t.strictSame(localOf({ caller: 'owner', via: ['shed'] }), [])
  t.strictSame(localOf({ caller: 'key:panel', rights: ALL_RIGHTS }), [])
})
