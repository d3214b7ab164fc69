import { isoTime } from '../../base/protocol/validate.ts'
import { formatDuration } from '../../base/duration.ts'
import type { Loaded } from '../../host/profile.ts'
import type { Recording } from './csv/recording.ts'
import { describeFault, type Fault } from './faults.ts'
import { OutcomeRecorder } from './recorder.ts'
import type { Outcome } from './outcome.ts'
import { OPTIONS, type Plan, planFor } from './plan.ts'
import { clockStepsOf } from './replay.ts'
import { Site } from './site.ts'
import { withCredentials } from '../../base/systemd-credentials.ts'
import { loadAgentProfile } from '../load-profile.ts'
import { heading, timelineLines, totalTables } from './wording.ts'
import { flag, parse, required } from '../../cli/arguments.ts'
import { print, printJson, table } from '../../cli/terminal.ts'

/** Something to be done to the site, `atMs` after the start. */
interface Cue {
  readonly atMs: number
  readonly play: () => void | Promise<void>
}

export async function main(args: string[]): Promise<number> {
  const { values, positionals } = parse(args, { ...OPTIONS, all: flag, json: flag }, 1)
  const loaded = await loadAgentProfile(required(positionals[0], 'PROFILE'), withCredentials(process.env))
  const outcome = await simulate(loaded, await planFor(loaded.profile, values))
  if (values.json) return printJson(outcome)
  const channels = loaded.profile.sensors.flatMap(sensor => sensor.channels)
  const words = [heading(outcome), timelineLines(outcome, values.all)].map(lines => lines.join('\n'))
  return print([...words, ...totalTables(outcome, channels).map(table)].join('\n\n'))
}

/** Runs the real agent through a plan on simulated time. The same plan always has the same outcome. */
export async function simulate(loaded: Loaded, plan: Plan): Promise<Outcome> {
  const { agent } = loaded.profile
  const { start, durationMs, recording } = plan
  const site = new Site(loaded, start)
  const recorder = new OutcomeRecorder(site, loaded.profile, recording)
  try {
    await new PlanPlayer(site, recorder, plan).run()
    return {
      simulated: true,
      name: agent.name,
      timezone: agent.timezone,
      from: isoTime(start),
      durationMs,
      recording: recording ? { file: recording.file, notes: recording.notes } : null,
      ...recorder.close(),
    }
  } finally {
    await site.close()
  }
}

/** Plays a recording and faults to a site, each at its time. */
class PlanPlayer {
  readonly #site: Site
  readonly #recorder: OutcomeRecorder
  readonly #plan: Plan
  /** What the recording says now, by channel. Undefined is no reading. */
  readonly #recorded = new Map<string, number | undefined>()
  /** The faults that are in force, in the order in which they began. */
  #active: Fault[] = []
  /** Channels whose fault has ended. They recover only when time moves on, as another may begin at once. */
  readonly #freed: string[] = []
  #powered = false

  constructor(site: Site, recorder: OutcomeRecorder, plan: Plan) {
    this.#site = site
    this.#recorder = recorder
    this.#plan = plan
  }

  async run(): Promise<void> {
    const { faults, recording, durationMs } = this.#plan
    if (faults.some(fault => fault.kind === 'power-cut')) this.#site.insertCard()
    const cues = [
      ...(recording ? this.#replayCues(recording) : []),
      ...faults.flatMap(fault => this.#faultCues(fault)),
    ].sort((a, b) => a.atMs - b.atMs)
    for (const { atMs, play } of cues.filter(cue => cue.atMs < durationMs)) {
      await this.#advanceTo(atMs)
      await play()
    }
    await this.#advanceTo(durationMs)
  }

  /** The agent boots only once time moves on, so that it finds all that was due by then in place. */
  async #advanceTo(atMs: number): Promise<void> {
    if (atMs <= this.#site.elapsed()) return
    for (const channel of this.#freed.splice(0)) this.#show(channel)
    if (!this.#powered && !this.#active.some(fault => fault.kind === 'power-cut')) {
      this.#powered = true
      await this.#site.boot(this.#recorder)
    }
    await this.#site.advanceTo(atMs)
  }

  #replayCues(recording: Recording): Cue[] {
    const { origin } = this.#plan
    const steps = clockStepsOf(recording)
      .filter(({ at }) => at > origin)
      .map(({ at, line, byMs }) => ({
        atMs: at - origin,
        play: () => {
          const way = `${byMs < 0 ? 'back' : 'forward'} ${formatDuration(Math.abs(byMs))}`
          this.#recorder.add({ kind: 'recording', message: `its clock steps ${way} at line ${line}` })
          this.#stepClock(byMs)
        },
      }))
    const values = recording.channels.flatMap(({ channel, points }) => {
      const first = points.findLastIndex(({ at }) => at <= origin)
      const due = first < 0 ? [{ at: origin, value: undefined }, ...points] : points.slice(first)
      return due.map(({ at, value }) => ({ atMs: at - origin, play: () => this.#replay(channel, value) }))
    })
    return [...steps, ...values]
  }

  #replay(channel: string, value: number | undefined): void {
    const wasMissing = this.#recorded.has(channel) && this.#recorded.get(channel) === undefined
    if (wasMissing !== (value === undefined)) {
      const message = `${channel} has ${wasMissing ? 'readings again' : 'no reading'}`
      this.#recorder.add({ kind: 'recording', message })
    }
    this.#recorded.set(channel, value)
    this.#show(channel)
  }

  #faultCues(fault: Fault): Cue[] {
    const begin = { atMs: fault.atMs, play: () => this.#begin(fault) }
    if (fault.kind === 'clock-jump') return [begin]
    return [begin, { atMs: fault.atMs + fault.forMs, play: () => this.#end(fault) }]
  }

  async #begin(fault: Fault): Promise<void> {
    this.#recorder.add({ kind: 'fault', message: describeFault(fault, 'begins') })
    if (fault.kind === 'clock-jump') return this.#stepClock(fault.byMs)
    this.#active.push(fault)
    if ('output' in fault) return this.#site.world.setDead(fault.output, true)
    if (fault.kind !== 'power-cut') return this.#show(fault.channel)
    this.#powered = false
    this.#recorder.powerCut()
    await this.#site.cutPower()
  }

  #end(fault: Fault): void {
    this.#recorder.add({ kind: 'fault', message: describeFault(fault, 'ends') })
    this.#active = this.#active.filter(other => other !== fault)
    if ('channel' in fault) this.#freed.push(fault.channel)
    if ('output' in fault) {
      const stillDead = this.#active.some(other => 'output' in other && other.output === fault.output)
      this.#site.world.setDead(fault.output, stillDead)
    }
  }

  /** The latest fault on a channel hides earlier ones, and they hide the recording. */
  #show(channel: string): void {
    const { world } = this.#site
    const fault = this.#active.findLast(it => 'channel' in it && it.channel === channel)
    if (!fault && !this.#recorded.has(channel)) return world.release(channel)
    if (fault?.kind === 'stuck') return world.stick(channel)
    if (fault?.kind === 'hold') return world.hold(channel, fault.value)
    const value = fault ? undefined : this.#recorded.get(channel)
    if (value === undefined) world.unplug(channel)
    else world.hold(channel, value)
  }

  #stepClock(byMs: number): void {
    const { clock } = this.#site
    clock.setWall(clock.now() + byMs)
  }
}
