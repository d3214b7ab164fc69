import * as v from 'valibot'
import type { Simulation } from '../../hardware/simulation/simulation.ts'
import { HerculesError } from '../../base/errors.ts'
import { channelOf, outputOf } from '../../assistant/tools/choices.ts'
import type { Installation } from '../../control/entities/installation.ts'
import { channelView } from '../../control/entities/sensor.ts'
import { outputView } from '../../control/entities/switch/switch.ts'
import { type Route, route } from '../route.ts'

const CHANNEL_PATH = '/api/simulation/channels/:id'
const OUTPUT_PATH = '/api/simulation/outputs/:id'

export function simulationRoutes(
  installation: () => Installation,
  simulation: Simulation | undefined,
): Route[] {
  const world = (): Simulation => {
    if (simulation) return simulation
    throw new HerculesError('NOT_FOUND', 'This agent reads real sensors. Start it with --simulate.')
  }
  const changeChannel = (id: string, change: (simulated: Simulation, id: string) => void): object => {
    const simulated = world()
    const channel = channelOf(installation().profile, id)
    change(simulated, channel.id)
    return channelView(installation(), channel)
  }
  const setDead = (id: string, dead: boolean): object => {
    const simulated = world()
    const output = outputOf(installation().profile, id)
    simulated.setDead(output.id, dead)
    return outputView(installation(), output.id)
  }
  return [
    route({
      method: 'PUT',
      path: CHANNEL_PATH,
      summary: 'Hold a simulated channel at a value, unplug it, or make it stick',
      access: 'configure',
      body: v.union(
        [
          v.strictObject({ value: v.union([v.number(), v.boolean()]) }),
          v.strictObject({ fault: v.picklist(['unplugged', 'stuck']) }),
        ],
        'Send {"value": NUMBER}, {"fault": "unplugged"} or {"fault": "stuck"}',
      ),
      handle: ({ param, body }) =>
        changeChannel(param('id'), (simulated, id) => {
          if ('value' in body) simulated.hold(id, Number(body.value))
          else if (body.fault === 'stuck') simulated.stick(id)
          else simulated.unplug(id)
        }),
    }),
    route({
      method: 'DELETE',
      path: CHANNEL_PATH,
      summary: 'Let a simulated channel move by itself again',
      access: 'configure',
      handle: ({ param }) => changeChannel(param('id'), (simulated, id) => simulated.release(id)),
    }),
    route({
      method: 'PUT',
      path: OUTPUT_PATH,
      summary: 'Make a simulated output switch and have no effect',
      access: 'configure',
      body: v.strictObject({ fault: v.picklist(['dead', 'dry']) }),
      handle: ({ param }) => setDead(param('id'), true),
    }),
    route({
      method: 'DELETE',
      path: OUTPUT_PATH,
      summary: 'Let a simulated output have its effect again',
      access: 'configure',
      handle: ({ param }) => setDead(param('id'), false),
    }),
  ]
}
