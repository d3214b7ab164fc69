const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE

/** Judges outputs from their pins and true time alone. It shares no code with the guard. */
export class Oracle {
  broken = []
  #outputs = {}
  #since = 0
  #runs = new Map()

  /** `outputs` maps each id to `{ gpio, activeLow, safe, interlock }` and its limits in ms. */
  adopt(outputs, now) {
    this.check(now)
    this.#outputs = outputs
    this.#since = now
    for (const id of Object.keys(outputs)) this.#runs.set(id, this.#runs.get(id) ?? [])
  }

  level(gpio, level, now) {
    const found = Object.entries(this.#outputs).find(([, output]) => output.gpio === gpio)
    if (!found) return
    const [id, { activeLow = false, safe = false }] = found
    const away = (Boolean(level) !== activeLow) !== safe
    if (away === Boolean(this.#current(id))) return
    if (away) this.#start(id, now)
    else this.#end(id, now)
  }

  /** The process ends. From here its pins are the supervisor's business, which ignores a compressor's minOff. */
  endAll(now) {
    this.check(now)
    for (const id of this.#runs.keys()) if (this.#current(id)) this.#current(id).end = now
  }

  /** A run only gets longer, so it is enough to look whenever something changes. */
  check(now) {
    for (const [id, { maxOn, maxOff, maxOnPerDay = Infinity, interlock }] of Object.entries(this.#outputs)) {
      const run = this.#current(id)
      if (!run || now === Math.max(run.start, this.#since)) continue
      const overlaps = this.#runs.get(id).map(({ start, end = now }) => end - Math.max(start, now - DAY))
      const today = overlaps.reduce((sum, ms) => sum + Math.max(0, ms), 0)
      this.#expect(now - run.start <= (maxOn ?? maxOff ?? Infinity), id, maxOff ? 'maxOff' : 'maxOn', now)
      this.#expect(today <= maxOnPerDay, id, 'maxOnPerDay', now)
      this.#expect(!this.#current(interlock), id, 'interlock', now)
    }
  }

  runCount() {
    return [...this.#runs.values()].flat().length
  }

  #start(id, now) {
    const { safe, minOn = 0, minOff = 0, interlock } = this.#outputs[id]
    const last = this.#runs.get(id).at(-1)
    const rested = now - (last?.end ?? -Infinity)
    this.#expect(rested >= (safe ? minOn : minOff), id, safe ? 'minOn' : 'minOff', now)
    this.#expect(!last?.forced || rested >= MINUTE, id, 'the forced rest', now)
    this.#expect(!this.#current(interlock), id, 'interlock', now)
    this.#runs.get(id).push({ start: now })
  }

  #end(id, now) {
    this.check(now)
    const { safe, minOff = 0, maxOn, maxOff } = this.#outputs[id]
    const run = this.#current(id)
    this.#expect(!safe || now - run.start >= minOff, id, 'minOff', now)
    Object.assign(run, { end: now, forced: now - run.start >= (maxOn ?? maxOff ?? Infinity) })
  }

  #current(id) {
    return this.#runs.get(id)?.find(run => run.end === undefined)
  }

  #expect(holds, id, limit, now) {
    if (!holds) this.broken.push(`${id} broke ${limit} at ${now} ms`)
  }
}
