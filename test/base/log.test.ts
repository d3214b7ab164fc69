import { execFileSync } from 'node:child_process'
import { closeSync, constants, createReadStream, openSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { outputLog } from '../../src/base/log.ts'
import { scratchFolder } from '../support/storage.ts'

const LINES = 20_000
const OUTPUTS = { 'blocks, as a paused terminal does': 0, 'is a full pipe': constants.O_NONBLOCK }

for (const [trouble, flag] of Object.entries(OUTPUTS)) {
  t.test(`an output that ${trouble} holds up nothing, and each line is written or counted`, async t => {
    const pipe = join(scratchFolder(), 'pipe')
    execFileSync('mkfifo', [pipe])
    const fd = openSync(pipe, constants.O_RDWR | flag)
    const log = outputLog({ fd })
    // Nothing reads yet, so a write on this thread would never return.
    for (let number = 0; number < LINES; number++) {
      log.info('Полив', { number })
      if (number % 1000 === 0) await sleep(1)
    }

    const entries = []
    for await (const line of createInterface(createReadStream(pipe))) {
      entries.push(JSON.parse(line))
      const counted = entries.at(-1).lines && entries.reduce((sum, { lines = 1 }) => sum + lines, 0)
      if (counted === LINES) closeSync(fd)
    }
    const numbers = entries.filter(({ message }) => message === 'Полив').map(({ number }) => number)
    t.strictSame(
      numbers,
      numbers.toSorted((a, b) => a - b),
    )
    t.ok(numbers.length > 1000 && numbers.length < LINES / 2, `${numbers.length} lines waited`)
    t.match(entries.at(-1), { level: 'warn', message: /lines were dropped/ })
  })
}
