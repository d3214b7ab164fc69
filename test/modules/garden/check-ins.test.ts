import t from 'tap'
import { AgentGarden } from '../../../src/modules/garden/agent/garden.ts'
import { HubCheckIns } from '../../../src/modules/garden/agent/check-ins.ts'
import { agentGardenSchema, itemsSchema } from '../../../src/modules/garden/schema.ts'
import { DAY } from '../../../src/base/duration.ts'
import { HerculesError } from '../../../src/base/errors.ts'
import { silentLog as log } from '../../../src/base/log.ts'
import { SimulatedClock } from '../../../src/base/simulated-clock.ts'
import { Store } from '../../../src/base/store/store.ts'
import { Timeline, timelineSchema } from '../../../src/base/store/timeline.ts'
import { recordingNotices } from '../../support/storage.ts'

t.test(
  'a digest is taken once a day, however often the link comes up, and again after a failure',
  async t => {
    const clock = new SimulatedClock()
    const store = await Store.open({
      schemas: [timelineSchema, itemsSchema, agentGardenSchema],
      clock,
      log,
      notices: recordingNotices(),
    })
    const asked = []
    let failing = false
    const link = {
      hubId: undefined,
      async call(_, { method, params }) {
        if (failing) throw new HerculesError('NO_REPLY', 'Silence.')
        if (method === 'get_daily_digest') asked.push(params.since)
        return { items: [], until: `2027-01-0${asked.length}T00:00:00Z` }
      },
    }
    const config = () => ({ digestEvery: DAY, proposalsPerDigest: 3 })
    const parts = {
      store,
      clock,
      log,
      link,
      config,
      timeline: new Timeline({ store, clock, log }),
      introduction: () => ({}),
    }
    const garden = new AgentGarden(parts)
    const checkIns = new HubCheckIns(parts, async () => garden)
    const digestsAfter = async time => {
      await clock.advance(time)
      return asked.length
    }

    checkIns.checkIn()
    t.equal(await digestsAfter('1h'), 0, 'with no link')
    link.hubId = 'hub'
    for (let n = 0; n < 3; n++) {
      checkIns.checkIn()
      t.equal(await digestsAfter('7h'), 1)
    }
    t.equal(await digestsAfter('4h'), 2)
    failing = true
    t.equal(await digestsAfter('24h'), 2)
    failing = false
    t.equal(await digestsAfter('2h'), 3)
    t.strictSame(
      asked,
      [undefined, '2027-01-01T00:00:00Z', '2027-01-02T00:00:00Z'],
      'each starts where the last ended',
    )
    checkIns.stop()
    t.equal(await digestsAfter('2d'), 3)
  },
)
