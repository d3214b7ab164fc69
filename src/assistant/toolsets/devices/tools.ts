import * as v from 'valibot'
import { parseDuration } from '../../../base/duration.ts'
import { HerculesError } from '../../../base/errors.ts'
import type { Text } from '../../../base/messages.ts'
import { accusative } from '../../../base/profile/labels.ts'
import { untimedRunOf } from '../../../base/profile/outputs.ts'
import type { OutputConfig } from '../../../base/profile/profile.ts'
import type { ChannelView, DevicesView, OutputView } from '../../../base/protocol/devices.ts'
import { deviceText, exactDurationText, joined } from '../../../base/texts.ts'
import type { Action, Cause } from '../../../control/action.ts'
import { devicesView } from '../../../control/entities/entities.ts'
import { channelView } from '../../../control/entities/sensor.ts'
import { outputView, switchFields } from '../../../control/entities/switch/switch.ts'
import {
  channelOf,
  channelsOf,
  channelTriggers,
  idChoice,
  outputOf,
  outputTriggers,
} from '../../tools/choices.ts'
import { withoutIdleFields } from '../../tools/model-arguments.ts'
import type { ToolServices } from '../../tools/services.ts'
import { defineTool, type Tool, type ToolContext } from '../../tools/tool.ts'
import { texts } from './texts.ts'

const MAX_REASON_LENGTH = 300

export interface SwitchInput {
  readonly output: string
  readonly on: boolean
  readonly for?: string | undefined
  readonly level?: number | undefined
  readonly force?: boolean | undefined
}

export function readChannel(services: ToolServices): Tool<{ channel: string }, ChannelView> {
  const { profile, sensors } = services
  return defineTool({
    name: 'read_channel',
    description: 'Reads a sensor now. Unless the status is "ok", there is no current value: say so.',
    triggers: channelTriggers(profile, (en, ru) => [`what is the ${en}?`, `${ru}?`]),
    input: v.strictObject({ channel: idChoice(channelsOf(profile)) }),
    async run({ channel }) {
      await sensors.refresh(channel)
      return channelView(services, channelOf(profile, channel))
    },
  })
}

export function readOutput(services: ToolServices): Tool<{ output: string }, OutputView> {
  return defineTool({
    name: 'read_output',
    description: 'Tells whether an output is on, and for how much longer.',
    triggers: outputTriggers(services.profile, (en, ru) => [`is the ${en} on?`, `${ru} работает?`]),
    input: v.strictObject({ output: idChoice(services.profile.outputs) }),
    run: ({ output }) => outputView(services, output),
  })
}

export function getStatus(services: ToolServices): Tool<object, DevicesView> {
  return defineTool({
    name: 'get_status',
    description: 'Gives the latest value of every sensor and the state of every output.',
    triggers: ['status', 'статус'],
    input: v.object({}),
    run: () => devicesView(services),
  })
}

/** The permission to switch an output, which also covers every other command to it. */
export function switchPermission({
  agentId,
  profile,
}: ToolServices): Pick<Tool<{ output: string }>, 'permission' | 'targets'> {
  const all = profile.outputs.map(({ id }) => id)
  return {
    permission: 'switch',
    targets: input => (input ? [input.output] : all).map(id => `${agentId}/${id}`),
  }
}

export function setOutput(services: ToolServices): Tool<SwitchInput, Action> {
  const { profile, commands, actionLog } = services
  return defineTool<SwitchInput, Action>({
    name: 'set_output',
    ...switchPermission(services),
    description:
      'Switches an output now, optionally for a time. Safety limits can shorten or refuse this: read the outcome.',
    triggers: outputTriggers(profile, (en, ru) => [
      `turn on the ${en}`,
      `turn off the ${en}`,
      `включи ${accusative(ru)}`,
      `выключи ${accusative(ru)}`,
    ]),
    input: v.strictObject({ output: idChoice(profile.outputs), ...switchFields }),
    tidied: given => withoutIdleFields(given, id => profile.outputs.some(it => it.id === id && it.dimmable)),
    write: {
      inActionLog: true,
      summary: input => summaryOf(outputOf(profile, input.output), input),
      byModel({ output, force }) {
        const { byModel } = outputOf(profile, output)
        return force && byModel === 'allow' ? 'confirm' : byModel
      },
      async notRun({ output, on }, context, why) {
        context.effects.actions.push(
          await actionLog.add({ output, on, changed: false, ...causeOf(context), ...why }),
        )
      },
    },
    async run(input, context) {
      const { output, on, level } = input
      if (level !== undefined && !outputOf(profile, output).dimmable) {
        throw new HerculesError('BAD_REQUEST', `${output} is only on or off. Leave out "level".`)
      }
      const forMs = input.for === undefined ? undefined : parseDuration(input.for)
      const command = { output, on: on && level !== 0, forMs, level, askedAt: context.request.startedAt }
      const manner = { manual: context.caller.can('override'), force: input.force }
      const { action, manualMs } = await commands.command(command, causeOf(context), manner)
      if (manualMs !== undefined) context.effects.manualMs.set(output, manualMs)
      context.effects.actions.push(action)
      return action
    },
  })
}

function summaryOf(output: OutputConfig, { on, for: time, level, force }: SwitchInput): Text {
  const parts = [
    texts.turn({ output: deviceText(output), on, level }),
    time
      ? texts.lasting({ time: exactDurationText(parseDuration(time)) })
      : untimedLength(output, on && level !== 0),
    force ? texts.forced : '',
  ]
  return joined(parts, '')
}

/** How long a command with no time can keep the output away from its safe state. */
function untimedLength(output: OutputConfig, on: boolean): Text {
  if (on === output.safe) return ''
  const limits = [untimedRunOf(output), output.maxOn, output.maxOnPerDay, output.maxOff]
  const longest = Math.min(...limits.map(limit => limit ?? Infinity))
  return longest === Infinity ? texts.unlimited : texts.upTo({ time: exactDurationText(longest) })
}

export function causeOf({ caller, reason, byModel, traceId }: ToolContext): Cause {
  return { by: caller.id, reason: reason.slice(0, MAX_REASON_LENGTH), byModel: byModel || undefined, traceId }
}
