import { fstatSync } from 'node:fs'
import t from 'tap'
import { countTo, sensor, startLog } from './rig.ts'

const CARD_PAGE = 4096

t.test('a day of five sensors at 1 Hz, with pruning, stays within 60 MB and 2,000 syncs', async t => {
  // From the files' sizes, which works on any system: all that is added to the log and to the main file.
  // Pages of the main file that are written over show only in bench/history.ts.
  const sizes = new Map()
  let [bytes, syncs] = [0, 0]
  async function sync(fd) {
    const [before = 0, after] = [sizes.get(fd), fstatSync(fd).size]
    if (after > before) bytes += (Math.ceil(after / CARD_PAGE) - Math.floor(before / CARD_PAGE)) * CARD_PAGE
    sizes.set(fd, after)
    syncs += 1
  }
  const rig = await startLog(t, {
    sensors: countTo(5).map(n => sensor(`probe${n}`, { every: 1000 })),
    sync,
    keep: { keep: '1h' },
  })
  await rig.run('1d', n => 20 + Math.sin(n))
  t.equal(rig.history.summary('probe5', 0, rig.clock.now()).count, 86_400)
  t.ok(bytes > 10e6 && bytes <= 60e6, `${bytes} bytes`)
  t.ok(syncs >= 24 * 60 && syncs <= 2000, `${syncs} syncs`)
})
