import { createContext, type VNode } from 'preact'
import { useContext, useEffect } from 'preact/hooks'
import type { OutputAbout, RunView } from '../../../modules/dashboard/views.ts'
import type { OutputView } from '../../../base/protocol/devices.ts'
import { call, url } from '../../api/client.ts'
import { useAction } from '../../api/use-action.ts'
import { Bar } from '../../components/bar.tsx'
import { Icon, iconOfOutput } from '../../components/icon.tsx'
import { Meta } from '../../components/meta.tsx'
import { serverNow } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'
import { callerText, nameOf, stateWord } from '../../texts/wording.ts'
import type { CardProps } from './card-props.ts'
import { Refusal } from './refusal.tsx'
import { Restraints } from './restraints.tsx'
import { RunChoice, useRunChoice } from './run-choice.tsx'

/** The runs that are under way. They are shared so that one request serves every card. */
export const RunsContext = createContext<readonly RunView[] | undefined>(undefined)

/** The switch shows only what the agent reports, so it does not move until the agent confirms. */
export function OutputCard({
  about: output,
  view,
  fresh,
  elapsedMs,
}: CardProps<OutputAbout, OutputView>): VNode {
  const t = useTexts()
  const run = useContext(RunsContext)?.find(it => it.output === output.id)
  const action = useAction('devices', 'actions')
  const [choice, setChoice] = useRunChoice(output)
  useEffect(action.clear, [view.on, !view.lock, !view.blocked])

  const path = url`/api/outputs/${output.id}`
  const name = nameOf(t, output)
  const state = stateWord(t, output, view.on)
  const away = view.on !== output.safe
  const left = (ms: number | undefined): number => (fresh && ms ? Math.max(0, ms - elapsedMs) : 0)
  const leftMs = left(view.leftMs)

  const toggle = (manner = {}): void => {
    const on = !view.on
    const length = !away && choice.forMs ? `${choice.forMs}ms` : undefined
    const level = on && output.pwm ? choice.level : undefined
    action.run(() => call('PUT', path, { on, for: length, level, ...manner }))
  }

  return (
    <li class={`card stack output kind-${output.kind} ${fresh && view.on ? 'on' : ''}`}>
      <div class="row">
        <span class="disc">
          <Icon name={iconOfOutput(output.kind)} />
        </span>
        <div class="grow">
          <h3>{name}</h3>
          <Meta
            of={[
              fresh ? state : t.output.unknown(state),
              fresh && view.on && view.level !== undefined && t.format.percent(view.level),
              leftMs > 0 && t.output.left(t.format.duration(leftMs)),
            ]}
          />
        </div>
        <button
          type="button"
          class="switch"
          role="switch"
          aria-label={name}
          aria-checked={view.on}
          aria-busy={action.busy}
          disabled={!fresh}
          onClick={() => toggle()}
        />
      </div>
      {away ? (
        <div class="progress">
          {run && leftMs > 0 && <Bar share={leftMs / (leftMs + serverNow() - Date.parse(run.from))} />}
          {fresh && run?.by && (
            <Meta of={[callerText(t, run.by), t.output.since(t.format.moment(run.from))]} />
          )}
        </div>
      ) : (
        <RunChoice output={output} choice={choice} onChange={setChoice} />
      )}
      {action.failure && <Refusal failure={action.failure} elapsedMs={Date.now() - action.failedAt} />}
      {fresh && (
        <Restraints
          view={view}
          left={left}
          onUnlock={() => action.run(() => call('DELETE', `${path}/lock`))}
          onOverrule={() => toggle({ force: true })}
          onHandBack={() => action.run(() => call('DELETE', `${path}/manual`))}
        />
      )}
    </li>
  )
}
