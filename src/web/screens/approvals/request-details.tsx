import type { VNode } from 'preact'
import type { HeldRequest } from '../../../base/protocol/held-request.ts'
import type { OutputAbout } from '../../../modules/dashboard/views.ts'
import { Meta } from '../../components/meta.tsx'
import { longestRun, useDevices } from '../../state/about.ts'
import { type Texts, useTexts } from '../../texts/index.ts'
import { callerText, outputName } from '../../texts/wording.ts'

type Command = NonNullable<HeldRequest['command']>

/** What a model wants done, for how long, and the sentence that led it there. */
export function RequestDetails({ request, summary }: { request: HeldRequest; summary: string }): VNode {
  const t = useTexts()
  const { outputs } = useDevices()
  const { caller, said, command } = request
  const output = outputs.find(({ id }) => id === command?.output)
  return (
    <>
      <div>
        <p class="lead prose">
          {command ? t.approvals.command(outputName(t, outputs, command.output), command.on) : summary}
        </p>
        {command && output && (
          <Meta
            of={[
              command.on !== output.safe && lengthText(t, output, command),
              command.level !== undefined && `${t.output.level} ${t.format.percent(command.level)}`,
            ]}
          />
        )}
      </div>
      <blockquote class="prose">
        {said}
        <Meta of={[callerText(t, caller)]} />
      </blockquote>
    </>
  )
}

function lengthText(t: Texts, output: OutputAbout, command: Command): string {
  const forMs = command.forMs ?? output.limits.untimedMs ?? Infinity
  const mostMs = longestRun(output) ?? Infinity
  if (mostMs < forMs) return t.approvals.forLongest(t.format.duration(mostMs))
  return forMs < Infinity ? t.approvals.forTime(t.format.duration(forMs)) : t.output.unlimited
}
