// npm run bench [-- NAME [ARGUMENT]...]: every benchmark in turn, or one. Run nothing else meanwhile.
import { spawnSync } from 'node:child_process'
import { serviceFlags } from '../test/support/process.ts'

const USUAL = [
  'footprint',
  'timing',
  'scale',
  'simulate',
  'history',
  'mesh',
  'sync',
  'garden',
  'learning',
  'strangers',
]
/** It needs a folder of labelled series, which is not part of this project. */
const ANOMALY = 'anomaly'

const [asked, ...args] = process.argv.slice(2)
if (asked && ![...USUAL, ANOMALY].includes(asked)) {
  console.error(`There is no benchmark "${asked}". Choose one of: ${[...USUAL, ANOMALY].join(', ')}.`)
  process.exit(2)
}

const series = process.env.ANOMALY_SERIES
const runs = asked
  ? [[asked, ...args]]
  : [...USUAL.map(name => [name]), ...(series ? [[ANOMALY, series]] : [])]
for (const [name, ...rest] of runs) {
  console.log(`\n== ${name}`)
  // This one has the agent inside its own process.
  const flags = name === 'timing' ? serviceFlags('run') : []
  const { status } = spawnSync(process.execPath, [...flags, '--import=tsx', `bench/${name}.ts`, ...rest], {
    stdio: 'inherit',
  })
  if (status !== 0) process.exitCode = 1
}
if (!asked && !series) console.log(`\nTo run "${ANOMALY}" too, set ANOMALY_SERIES: see docs/benchmarks.md.`)
