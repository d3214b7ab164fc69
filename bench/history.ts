// What the sample log costs: node --import=tsx bench/history.ts
import { existsSync, fdatasyncSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { Recorder } from '../src/control/history/recorder.ts'
import { buildReport, reportCsv, reportHtml } from '../src/control/history/report/index.ts'
import { historySchema } from '../src/control/history/schema.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../src/base/duration.ts'
import { DATABASE_NAME } from '../src/base/store/database-file.ts'
import { allowancesSchema } from '../src/base/store/allowance.ts'
import { Store } from '../src/base/store/store.ts'
import { Timeline, timelineSchema } from '../src/base/store/timeline.ts'
import { configOf, countTo, sensor, START, startLog } from '../test/control/history/rig.ts'

const IO = '/proc/self/io'

const sensors = (count, every) =>
  countTo(count).map(n => sensor(`probe${n}`, { every, limits: { min: 2, max: 8 } }))
/** Every value needs all eight bytes, as calibrated ones do. */
const noisy = n => 5 + 3.1 * Math.sin(n / 300) + Math.sin(n) / 100
const megabytes = bytes => `${(bytes / 1e6).toFixed(1)} MB`
const fileSize = rig => statSync(join(rig.folder, DATABASE_NAME)).size

function show(name, figure, target = '') {
  console.log(`${name.padEnd(58)}${figure}${target && `  (target: ${target})`}`)
}

async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** `write_bytes` is what reaches the block layer, in whole pages; on a tmpfs only `wchar` counts. */
function written() {
  const io = readFileSync(IO, 'utf8')
  return ['write_bytes', 'wchar'].map(name => Number(new RegExp(`^${name}: (\\d+)`, 'm').exec(io)?.[1]))
}

async function writes() {
  if (!existsSync(IO)) return show('Bytes written', `not measured: this system has no ${IO}`)
  let syncs = 0
  // On this thread, so that simulated time cannot run ahead of the disk and merge rounds of writes.
  async function sync(fd) {
    syncs += 1
    fdatasyncSync(fd)
  }
  const rig = await startLog(undefined, { sensors: sensors(5, SECOND), keep: { keep: '1d' }, sync })
  for (const name of ['first day', 'second day', 'third day, pruning as much as it adds']) {
    const before = written()
    syncs = 0
    await rig.run('1d', noisy)
    const [disk, calls] = written().map((bytes, index) => megabytes(bytes - before[index]))
    show(`5 sensors at 1 Hz, ${name}`, `${disk} to disk, ${calls} in write calls, ${syncs} syncs`, '60 MB')
  }
  await rig.stop()
}

async function recording() {
  const rig = await startLog(undefined, { sensors: sensors(10, 30 * SECOND) })
  const ms = await timed(() => rig.run('30d', noisy))
  await rig.stop()
  show(
    'Recording 30 days of 10 channels at 30 s',
    `${(ms / 1000).toFixed(1)} s, ${megabytes(fileSize(rig))} file`,
  )
  const { clock, log, notices } = rig
  const store = await Store.open({
    schemas: [timelineSchema, historySchema, allowancesSchema],
    clock,
    log,
    notices,
  })
  const timeline = new Timeline({ store, clock, log })
  Object.assign(rig, {
    store,
    timeline,
    recorder: new Recorder({ store, timeline, clock, log, notices, simulated: true }),
  })
  rig.recorder.start(rig.sensors, configOf())
  show('  in memory instead', `${((await timed(() => rig.run('30d', noisy))) / 1000).toFixed(1)} s`)
  await rig.stop()
  const idle = await startLog(undefined, { sensors: sensors(1, 30 * SECOND) })
  idle.read = () => {}
  show(
    '  on disk with no samples: the store and the clock alone',
    `${((await timed(() => idle.run('30d'))) / 1000).toFixed(1)} s`,
  )
  await idle.stop()
}

async function reading() {
  const rig = await startLog(undefined, { sensors: sensors(5, MINUTE), keep: { keep: '2y' } })
  // Saved by the hour, only to fill the file sooner.
  rig.clock.dropTimers()
  for (let hour = 0; hour < 730 * 24; hour++) await rig.run('1h', n => noisy(hour * 60 + n))
  await rig.stop()
  await rig.start()
  show('Two years of 5 channels at 1 min', `${megabytes(fileSize(rig))} file`)

  const now = rig.clock.now()
  const since = now - 365 * DAY + HOUR / 2
  for (const [name, query, target] of [
    ['Chart of a year', () => rig.history.chart('probe3', since, now, 600), '100 ms'],
    ['Chart of a week', () => rig.history.chart('probe3', now - 7 * DAY, now, 600)],
    ['Summary of a year', () => rig.history.summary('probe3', since, now)],
    ['Page of 2,000 samples', () => rig.history.page({ channel: 'probe3', from: since, to: now })],
  ]) {
    const times = []
    for (let run = 0; run < 11; run++) times.push(await timed(query))
    show(
      name,
      `${times[0].toFixed(0)} ms first, ${times.sort((a, b) => a - b)[5].toFixed(0)} ms median`,
      target,
    )
  }

  const request = {
    channels: ['probe3'],
    from: START,
    to: now,
    timezone: 'Europe/London',
    title: 'Fridge',
    now,
  }
  for (const [name, write] of Object.entries({ Page: reportHtml, CSV: reportCsv })) {
    const delay = monitorEventLoopDelay({ resolution: 1 })
    let bytes = 0
    delay.enable()
    const ms = await timed(async () => {
      for await (const piece of write(buildReport(rig.history, request))) bytes += Buffer.byteLength(piece)
    })
    delay.disable()
    const held = `event loop held ${(delay.max / 1e6).toFixed(0)} ms at most`
    show(
      `${name} report of two years, one channel`,
      `${(ms / 1000).toFixed(1)} s, ${megabytes(bytes)}, ${held}`,
    )
  }
  await rig.stop()
}

await writes()
await recording()
await reading()
