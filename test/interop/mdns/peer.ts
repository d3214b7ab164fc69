// Runs the real Mdns for `peer.ts HOST`. Reads commands and writes events and log lines, all as JSON lines.
import { createInterface } from 'node:readline'
import { Mdns } from '../../../src/modules/mesh/mdns/mdns.ts'
import { streamLog } from '../../../src/base/log.ts'
import { systemClock } from '../../../src/base/system-clock.ts'

const print = value => console.log(JSON.stringify(value))
const mdns = new Mdns({ host: process.argv[2], clock: systemClock(), log: streamLog(process.stdout) })
mdns.browse(print)
print({ type: 'ready' })

for await (const line of createInterface({ input: process.stdin })) mdns.advertise(JSON.parse(line))
// No process.exit: the test sees whether a handle was left open.
await mdns.close()
