import * as v from 'valibot'
import { accusative } from '../../../base/profile/labels.ts'
import type { OutputView } from '../../../base/protocol/devices.ts'
import { deviceText } from '../../../base/texts.ts'
import { outputView } from '../../../control/entities/switch/switch.ts'
import { idChoice, outputOf, outputTriggers } from '../../tools/choices.ts'
import type { ToolServices } from '../../tools/services.ts'
import { defineTool, type Tool } from '../../tools/tool.ts'
import { switchPermission } from '../devices/tools.ts'
import { texts } from './texts.ts'

export interface Released extends OutputView {
  /** False if there was nothing to end. */
  readonly changed: boolean
}

function neverByItself({ profile }: ToolServices): (input: { output: string }) => 'confirm' | 'deny' {
  return ({ output }) => (outputOf(profile, output).byModel === 'deny' ? 'deny' : 'confirm')
}

export function resumeRules(services: ToolServices): Tool<{ output: string }, Released> {
  return defineTool<{ output: string }, Released>({
    name: 'resume_rules',
    ...switchPermission(services),
    description: 'Hands an output back to its rules, ending a pause.',
    triggers:
      services.profile.outputs.length > 0 ? ['back to automatic', 'верни в автоматический режим'] : [],
    input: v.strictObject({ output: idChoice(services.profile.outputs) }),
    write: {
      summary: ({ output }) => texts.handBack({ output: deviceText(outputOf(services.profile, output)) }),
      byModel: neverByItself(services),
    },
    async run({ output }) {
      const changed = services.commands.resume(output)
      await services.guard.settled(output)
      await services.actionLog.settled()
      return { ...outputView(services, output), changed }
    },
  })
}

export function clearLock(services: ToolServices): Tool<{ output: string }, Released> {
  const { profile } = services
  const lockable = profile.outputs.filter(({ expect }) => expect.length > 0)
  return defineTool<{ output: string }, Released>({
    name: 'clear_lock',
    ...switchPermission(services),
    description: 'Unlocks an output that was locked for running without its effect.',
    triggers: outputTriggers({ ...profile, outputs: lockable }, (en, ru) => [
      `unlock the ${en}`,
      `разблокируй ${accusative(ru)}`,
    ]),
    input: v.strictObject({ output: idChoice(services.profile.outputs) }),
    // Only a person can have found the cause.
    write: {
      summary: ({ output }) => texts.clearLock({ output: deviceText(outputOf(profile, output)) }),
      byModel: neverByItself(services),
    },
    async run({ output }) {
      const changed = await services.commands.unlock(output)
      await services.guard.settled(output)
      return { ...outputView(services, output), changed }
    },
  })
}
