// How long 30 simulated days take: node --import=tsx bench/simulate.ts [PROFILE]
import { loadAgentProfile } from '../src/commands/load-profile.ts'
import { planFor } from '../src/commands/simulate/plan.ts'
import { simulate } from '../src/commands/simulate/simulate.ts'

const name = process.argv[2] ?? 'greenhouse'
const loaded = await loadAgentProfile(name, process.env)
const plan = await planFor(loaded.profile, { days: '30' })

const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()]
const { timeline } = await simulate(loaded, plan)
const { user, system } = process.cpuUsage(cpuBefore)

const seconds = ms => `${(ms / 1000).toFixed(1)} s`
console.log(`30 simulated days of ${name}: ${seconds(performance.now() - startedAt)}  (target: under 10 s)`)
console.log(`CPU time ${seconds((user + system) / 1000)}, ${timeline.length} events`)
console.log(`Peak memory ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`)
