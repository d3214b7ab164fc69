import type { ComponentChildren, VNode } from 'preact'
import type { OutputView } from '../../../base/protocol/devices.ts'
import { Confirm } from '../../components/confirm.tsx'
import { SECOND } from '../../state/time.ts'
import { useTexts } from '../../texts/index.ts'
import { ruleIn } from '../../../base/protocol/rule-keys.ts'

interface Props {
  view: OutputView
  /** Gives what now remains of a duration from `view`. */
  left: (ms: number | undefined) => number
  onUnlock: () => void
  onOverrule: () => void
  onHandBack: () => void
}

/** All that keeps an output from running, each with what would clear it. */
export function Restraints({ view, left, onUnlock, onOverrule, onHandBack }: Props): VNode {
  const t = useTexts()
  const words = t.restraints
  const { lock, blocked, pause, rest, silenced, chattering } = view
  const rule = ruleIn(blocked?.blockedBy)
  const manualMs = left(view.manualLeftMs)
  const waits = [
    // The pause of the rules is shown only if it outlasts the run.
    manualMs > left(view.leftMs) + SECOND && t.output.manual(t.format.duration(manualMs)),
    pause && pause.shutsOut.length > 0 && words.shutsOut(t.format.list(pause.shutsOut)),
    rest && words.resting(rest.rule, t.format.duration(left(rest.leftMs))),
    silenced && words.silenced,
  ].filter(Boolean)
  return (
    <>
      {lock && (
        <Note
          tone="bad"
          title={words.locked}
          cause={words.lockCause(t.format.duration(lock.withinMs))}
          {...lock}
        >
          <p class="meta">{words.lockRemedy}</p>
          <button type="button" onClick={onUnlock}>
            {words.unlock}
          </button>
        </Note>
      )}
      {blocked && rule === undefined && (
        <Note
          tone="warn"
          title={words.blocked}
          cause={blocked.unknown ? words.unknown : words.requires}
          {...blocked}
        />
      )}
      {blocked && rule !== undefined && (
        <Note
          tone="warn"
          title={words.blocked}
          cause={words[blocked.unknown ? 'awaited' : 'stopRule'](rule)}
          {...blocked}
        >
          {!lock && (
            <Confirm label={words.overrule} confirmation={words.confirmOverrule} onConfirm={onOverrule} />
          )}
        </Note>
      )}
      {chattering && <p class="note warn">{words.chattering}</p>}
      {waits.length > 0 && (
        <div class="toolbar">
          <p class="meta">{waits.join(' ')}</p>
          <button type="button" class="quiet" onClick={onHandBack}>
            {t.output.handBack}
          </button>
        </div>
      )}
    </>
  )
}

interface NoteProps {
  tone: 'bad' | 'warn'
  title: string
  cause: string
  condition: string
  children?: ComponentChildren
}

function Note({ tone, title, cause, condition, children }: NoteProps): VNode {
  return (
    <>
      <p class={`note ${tone}`} role="status">
        <strong>{title}</strong> {cause} <code>{condition}</code>
      </p>
      {children && <div class="toolbar">{children}</div>}
    </>
  )
}
