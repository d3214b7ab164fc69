import { statSync } from 'node:fs'
import t from 'tap'
import { Card, logEnd } from '../../base/store/card.ts'
import { countTo, sensor, startLog } from './rig.ts'

const CARD_PAGE = 4096

t.test('a day of five sensors at 1 Hz, with pruning, stays within 60 MB and 2,000 syncs', async t => {
  // From the files themselves, which works on any system: all that is added to the log and to the main file, and
  // the round's mark. Pages of the main file that are written over show only in bench/history.ts.
  const card = new Card()
  const pagesOf = (before, after) => Math.ceil(after / CARD_PAGE) - Math.floor(before / CARD_PAGE)
  let [bytes, syncs, mainSize, log] = [0, 0, 0, logEnd(card.log)]
  async function sync() {
    const [size, end] = [statSync(card.file).size, logEnd(card.log, log)]
    const grown = size > mainSize ? pagesOf(mainSize, size) : 0
    bytes += (grown + pagesOf(end.salt === log.salt ? log.bytes : 0, end.bytes) + 1) * CARD_PAGE
    ;[mainSize, log] = [size, end]
    syncs += 1
  }
  const rig = await startLog(t, {
    sensors: countTo(5).map(n => sensor(`probe${n}`, { every: 1000 })),
    sync,
    folder: card.folder,
    keep: { keep: '1h' },
  })
  await rig.run('1d', n => 20 + Math.sin(n))
  t.equal(rig.history.summary('probe5', 0, rig.clock.now()).count, 86_400)
  t.ok(bytes > 10e6 && bytes <= 60e6, `${bytes} bytes`)
  t.ok(syncs >= 24 * 60 && syncs <= 2000, `${syncs} syncs`)
})
