import * as v from 'valibot'
import { accusative } from '../../../base/profile/labels.ts'
import type { OutputView } from '../../../base/protocol/devices.ts'
import { deviceText } from '../../../base/texts.ts'
import { outputView } from '../../../control/entities/switch/switch.ts'
import { idChoice, outputOf, outputTriggers } from '../../tools/choices.ts'
import type { ToolServices } from '../../tools/services.ts'
import type { Tool } from '../../tools/tool.ts'
import { switchPermission } from '../devices/tools.ts'
import { texts } from './texts.ts'

export interface Released extends OutputView {
  /** False if there was nothing to end. */
  readonly changed: boolean
}

type ReleaseTool = Tool<{ output: string }, Released>

/** Makes a tool that lets an output run again. A model may not do so alone: a person must find the cause. */
function release(
  services: ToolServices,
  summary: typeof texts.handBack,
): Pick<ReleaseTool, 'permission' | 'targets' | 'input' | 'write'> {
  const { profile } = services
  return {
    ...switchPermission(services),
    input: v.strictObject({ output: idChoice(profile.outputs) }),
    write: {
      summary: ({ output }) => summary({ output: deviceText(outputOf(profile, output)) }),
      byModel: ({ output }) => (outputOf(profile, output).byModel === 'deny' ? 'deny' : 'confirm'),
    },
  }
}

export function resumeRules(services: ToolServices): ReleaseTool {
  return {
    name: 'resume_rules',
    description: 'Hands an output back to its rules, ending a pause.',
    triggers:
      services.profile.outputs.length > 0 ? ['back to automatic', 'верни в автоматический режим'] : [],
    ...release(services, texts.handBack),
    async run({ output }) {
      const changed = services.commands.resume(output)
      await services.guard.settled(output)
      await services.actionLog.settled()
      return { ...outputView(services, output), changed }
    },
  }
}

export function clearLock(services: ToolServices): ReleaseTool {
  const { profile } = services
  const lockable = profile.outputs.filter(({ expect }) => expect.length > 0)
  return {
    name: 'clear_lock',
    description: 'Unlocks an output that was locked for running without its effect.',
    triggers: outputTriggers({ ...profile, outputs: lockable }, (en, ru) => [
      `unlock the ${en}`,
      `разблокируй ${accusative(ru)}`,
    ]),
    ...release(services, texts.clearLock),
    async run({ output }) {
      const changed = await services.commands.unlock(output)
      await services.guard.settled(output)
      return { ...outputView(services, output), changed }
    },
  }
}
