import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { lockFolder } from '../../../src/base/store/lock.ts'
import { scratchFolder } from '../../support/storage.ts'

const IN_USE = { code: 'DATA_IN_USE' }

t.test('garbage in the lock file lets no second process in, even with no flock program', async t => {
  const { PATH } = process.env
  t.teardown(() => void (process.env.PATH = PATH))
  process.env.PATH = scratchFolder()
  for (const garbage of ['x', 'garbage'.repeat(1000), `SQLite format 3\0${'\xff'.repeat(5000)}`]) {
    const folder = scratchFolder()
    writeFileSync(join(folder, 'lock'), garbage)
    const unlock = lockFolder(folder)
    t.throws(() => lockFolder(folder), IN_USE)
    unlock()
    t.doesNotThrow(() => lockFolder(folder)())
  }
})

t.test(
  'nor does a lock file that is deleted, or cannot be opened',
  { skip: process.platform !== 'linux' },
  async t => {
    const folder = scratchFolder()
    const unlock = lockFolder(folder)
    rmSync(join(folder, 'lock'))
    t.throws(() => lockFolder(folder), IN_USE)
    unlock()
    mkdirSync(join(folder, 'lock'))
    t.teardown(lockFolder(folder))
    t.throws(() => lockFolder(folder), IN_USE)
  },
)
