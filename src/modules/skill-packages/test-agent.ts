/** Skills are tested on a real agent in memory, which takes only the devices from the owner's profile. */
import { SimulatedBoard } from '../../hardware/board/simulated-board.ts'
import type { Driver } from '../../hardware/driver.ts'
import { World } from '../../hardware/simulation/world.ts'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { OWNER } from '../../access/caller.ts'
import type { Reply } from '../../base/protocol/envelope.ts'
import { HerculesError } from '../../base/errors.ts'
import { silentLog } from '../../base/log.ts'
import { SimulatedClock } from '../../base/simulated-clock.ts'
import type { Matched } from '../../assistant/skills/installed.ts'
import { AgentRuntime } from '../../host/agent-runtime.ts'
import { newIdentity } from '../../access/data-folder.ts'
import { sensorDriverIn } from '../../hardware/hardware.ts'
import { type Loaded, loadProfileFor } from '../../host/profile.ts'
import { problems } from './problem-texts.ts'

/** This replaces the owner's drivers, which might reach real devices without going through the board. */
const SENSOR: Driver = {
  type: 'sensor',
  name: 'stand-in',
  options: {},
  readings: () => ({}),
  open: async () => ({ read: async () => ({}) }),
}
const OUTPUT: Driver = {
  type: 'output',
  name: 'stand-in',
  options: {},
  open: async () => ({ write() {}, close() {} }),
}

export interface Given {
  readonly matched: Matched
  /** The state of each device, by its id. */
  readonly channels: ReadonlyMap<string, number | 'unplugged'>
  readonly outputs: ReadonlyMap<string, boolean>
  readonly sentence: string
}

/** Says the sentence, as the owner, to an agent that has the profile's devices in simulation. */
export async function askTestAgent(
  modules: Loaded['modules'],
  profile: BaseProfile,
  { matched, channels, outputs, sentence }: Given,
): Promise<Reply> {
  const loaded = await devicesOnly(modules, profile)
  const clock = new SimulatedClock()
  const world = new World({ clock, timezone: profile.agent.timezone })
  world.configure(profile.sensors, profile.outputs, sensorDriverIn(loaded))
  for (const [id, state] of channels) {
    if (state === 'unplugged') world.unplug(id)
    else world.hold(id, state)
  }
  const runtime = await AgentRuntime.start({
    loaded,
    isolated: true,
    hardware: { board: new SimulatedBoard(), world },
    secrets: { identity: newIdentity(), ownerKey: '', meshKey: undefined },
    clock,
    log: silentLog,
    env: {},
    sync: async () => {},
  })
  try {
    const { agent, control } = runtime
    for (const [output, on] of outputs) {
      const { code } = await control.guard.set({ output, on }, { by: OWNER.id, reason: 'given by a test' })
      if (code) throw new HerculesError('BAD_SKILL', problems.notAllowed({ output, code }))
    }
    const installed = { capabilities: () => [], find: () => matched }
    agent.configure({ installed, model: undefined, advice: async () => undefined })
    return await agent.ask(
      { requestId: 'test', sender: 'test', intent: 'ask', payload: { message: sentence } },
      OWNER,
    )
  } finally {
    await runtime.stop()
  }
}

/** Starts from an empty profile, so that no rule, model, peer or alert destination is copied by mistake. */
async function devicesOnly(
  modules: Loaded['modules'],
  { agent, sensors, outputs }: BaseProfile,
): Promise<Loaded> {
  const empty = await loadProfileFor(modules, 'empty', {})
  const drivers = new Map<string, Driver>([
    ...sensors.map(({ driver }) => [driver, SENSOR] as const),
    ...outputs.map(({ driver }) => [driver, OUTPUT] as const),
  ])
  return { ...empty, drivers, profile: { ...empty.profile, agent, sensors, outputs } }
}
