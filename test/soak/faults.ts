/** Carries out the plan. */
import { setTimeout as sleep } from 'node:timers/promises'
import { formatDuration } from '../../src/base/duration.ts'
import { damageDatabase, damageFiles, saveBadProfile } from './damage.ts'
import type { OutsideServices } from './outside-services.ts'
import type { Machine } from './machine.ts'
import { type Fault, WATCHDOG_MS } from './plan.ts'
import { type Random, randomFrom } from './random.ts'
import { addressOf, SERVICES_PORT, now } from './site.ts'
import { holdConnections } from './stranger.ts'

/** Resolves when the fault is over, to a remark if there is one. */
async function inject(
  fault: Fault,
  machine: Machine,
  services: OutsideServices,
  random: Random,
): Promise<string | void> {
  if (fault.lane === 'process') await amidWrite(fault, machine)
  switch (fault.kind) {
    case 'kill':
      return machine.end('SIGKILL')
    case 'hang':
      return machine.end('SIGKILL', { frozenMs: WATCHDOG_MS })
    case 'restart':
      return machine.end('SIGTERM')
    case 'bad-edit':
    case 'bad-start':
      return saveBadProfile(fault, machine, random, fault.kind === 'bad-start')
    case 'damaged-files':
      return damageFiles(machine, random)
    case 'damaged-database':
      return damageDatabase(machine, random)
    case 'slow-connections':
      return holdConnections(fault, machine)
    case 'freeze':
      return machine.freeze(fault.ms)
    case 'partition':
      return partition(fault, machine)
    case 'clock-forwards':
    case 'clock-backwards':
    case 'clock-1970':
      machine.setClock(fault.byMs ?? -Date.now())
      await sleep(fault.ms)
      machine.setClock(0)
      return fault.byMs && `by ${formatDuration(Math.abs(fault.byMs))}`
    case 'full-disk':
      return machine.diskFaults.run(() => machine.fillDisk(fault.ms))
    default:
      await services.misbehave(fault)
      return `${fault.times} of its replies`
  }
}

/** A write takes a few milliseconds, and a blow at a random moment would hardly ever fall inside one. */
async function amidWrite({ at }: Fault, machine: Machine) {
  await Promise.race([new Promise<void>(resolve => (machine.onWrite = resolve)), sleep(1000)])
  await sleep(at % 8)
}

/** Packets vanish, and neither end is told. The owner can still reach the machine. */
async function partition({ from, offline, ms }: Fault, { host }: Machine) {
  const mends = [await host.drop(`ip saddr { ${from.map(addressOf).join()} }`)]
  if (offline) mends.push(await host.drop(`tcp sport ${SERVICES_PORT}`))
  await sleep(ms)
  for (const mend of mends) await mend()
  return `from ${[...from, ...(offline ? ['the models and the webhook'] : [])].join(', ')}`
}

/** Prints each fault when it is over, and resolves when all are. On a slow machine they come late, but all come. */
export async function injectAll(
  plan: Fault[],
  machines: Record<string, Machine>,
  services: OutsideServices,
  seed: number,
) {
  const startedAt = now()
  const lanes = new Map<string, Fault[]>()
  for (const fault of plan) {
    const lane = `${fault.target} ${fault.lane}`
    lanes.set(lane, [...(lanes.get(lane) ?? []), fault])
  }
  const runLane = async (faults: Fault[]) => {
    for (const fault of faults) {
      await sleep(Math.max(0, startedAt + fault.at - now()))
      const from = now()
      const random = randomFrom(seed, `${fault.kind} ${fault.at}`)
      const remark = (await inject(fault, machines[fault.target], services, random)) || ''
      const times = [from, now()].map(ms => (ms / 1000).toFixed(1).padStart(7)).join(' to')
      console.log(`${times} s  ${fault.kind.padEnd(18)}${fault.target.padEnd(7)}${remark}`.trimEnd())
    }
  }
  await Promise.all([...lanes.values()].map(runLane))
}
