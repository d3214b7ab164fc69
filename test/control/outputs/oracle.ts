const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE

/** Judges outputs from their pins, true time and what was done to the world. It shares no code with the guard. */
export class Oracle {
  broken = []
  #outputs = {}
  #since = 0
  #runs = new Map()
  /** For each input, its value and since when. */
  #inputs = new Map()
  #checkedAt = 0
  /** Running time without the expected effect, by output. */
  #dryMs = new Map()
  #pausedUntil = new Map()
  #forced = new Set()
  #asking = new Map()
  /** How often each safeguard had cause to act, which shows that the trial was not idle. */
  seen = { requires: 0, stop: 0, lock: 0, pause: 0 }

  /**
   * `outputs` maps each to `{ gpio, activeLow, safe, interlock }` and its limits in ms. Three more keys name inputs:
   * `forbiddenBy` for what it requires not to be on, `stoppedBy` for a stop rule, and `effect` with `within`.
   */
  adopt(outputs, now) {
    this.check(now)
    this.#outputs = outputs
    this.#since = now
    for (const id of Object.keys(outputs)) this.#runs.set(id, this.#runs.get(id) ?? [])
  }

  /** An unplugged input has no value. Its last one may be used for `maxAge`. */
  input(name, value, now, maxAge = 0) {
    this.check(now)
    const before = this.#inputs.get(name)
    if (value === undefined && before.value === undefined) return
    this.#inputs.set(name, { value, last: value ?? before.value, trustedUntil: now + maxAge })
    for (const [id, { forbiddenBy, stoppedBy, effect }] of Object.entries(this.#outputs)) {
      if (name === stoppedBy && value === 0) this.#forced.delete(id)
      if (!value || !this.#current(id)) continue
      if (name === effect && !this.#isLocked(id)) this.#dryMs.delete(id)
      if (name === forbiddenBy) this.seen.requires++
      if (name === stoppedBy) this.seen.stop++
    }
  }

  /** A person's start is under way until the result is called. */
  asking(id, force) {
    if (force && this.#inputs.get(this.#outputs[id].stoppedBy)?.value) this.#forced.add(id)
    this.#asking.set(id, (this.#asking.get(id) ?? 0) + 1)
    return () => this.#asking.set(id, this.#asking.get(id) - 1)
  }

  pause(id, until) {
    this.#pausedUntil.set(id, until)
    if (until) this.seen.pause++
  }

  /** The owner has unlocked it, or the agent died before a stalled card had taken the latest count. */
  forgetDryTime(id, now) {
    this.check(now)
    this.#dryMs.delete(id)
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
    this.#forced.clear()
  }

  /** A run only gets longer, so it is enough to look whenever something changes. */
  check(now) {
    for (const id of Object.keys(this.#outputs))
      if (now > this.#checkedAt && this.#current(id)) this.#ran(id, now)
    this.#checkedAt = now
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

  /** The inputs have been as they are since the last check. */
  #ran(id, now) {
    const { effect, within } = this.#outputs[id]
    this.#mayRun(id, now)
    if (!effect || this.#inputs.get(effect).value) return
    this.#dryMs.set(id, (this.#dryMs.get(id) ?? 0) + now - this.#checkedAt)
    this.#expect(this.#dryMs.get(id) <= within, id, 'expect', now)
    if (this.#isLocked(id)) this.seen.lock++
  }

  #mayRun(id, now) {
    const { forbiddenBy, stoppedBy } = this.#outputs[id]
    const { value, last, trustedUntil } = this.#inputs.get(forbiddenBy) ?? { value: 0 }
    this.#expect(value === 0 || (last === 0 && now <= trustedUntil), id, 'requires', now)
    this.#expect(!this.#inputs.get(stoppedBy)?.value || this.#forced.has(id), id, 'its stop rule', now)
  }

  #isLocked(id) {
    return this.#dryMs.get(id) >= this.#outputs[id].within
  }

  #start(id, now) {
    this.check(now)
    this.#mayRun(id, now)
    this.#expect(!this.#isLocked(id), id, 'its lock', now)
    this.#expect(!(now < this.#pausedUntil.get(id)) || this.#asking.get(id) > 0, id, 'its pause', now)
    if (this.#inputs.get(this.#outputs[id].effect)?.value) this.#dryMs.delete(id)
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
