// Preloaded into the program. Wall time is off by the milliseconds in $CLOCK_FILE; monotonic time stays true.
import { readFileSync } from 'node:fs'

const TrueDate = Date
let offset = 0
const read = () => (offset = Number(readFileSync(process.env.CLOCK_FILE, 'utf8')))
const now = () => TrueDate.now() + offset

read()
setInterval(read, 250).unref()
globalThis.Date = new Proxy(TrueDate, {
  get: (target, key) => (key === 'now' ? now : target[key]),
  construct: (target, args, subclass) =>
    Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
})
