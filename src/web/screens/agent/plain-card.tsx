import type { VNode } from 'preact'
import type { ControlAbout, PropertyAbout } from '../../../control/entities/about.ts'
import type { Fields } from '../../../control/entities/entity.ts'
import { call, url } from '../../api/client.ts'
import { useAction } from '../../api/use-action.ts'
import { NumberEntry } from '../../components/number-entry.tsx'
import { Problem } from '../../components/problem.tsx'
import { Segmented } from '../../components/segmented.tsx'
import { type Texts, useTexts } from '../../texts/index.ts'
import { nameOf, stateWord, valueText } from '../../texts/wording.ts'
import type { CardProps } from './card-props.ts'

const MAX_DECIMALS = 3

/** Draws a control of any kind from its description. It shows only what the agent has confirmed. */
export function PlainCard({ about, view, fresh }: CardProps<ControlAbout, Fields>): VNode {
  const t = useTexts()
  const action = useAction('devices', 'actions')
  const send = (input: Fields): void => action.run(() => call('PUT', url`/api/controls/${about.id}`, input))
  return (
    <li class="card stack">
      {about.properties.map((property, index) => {
        const { key, settable } = property
        const Name = index === 0 ? 'h3' : 'span'
        const text = textOf(t, property, view[key])
        return (
          <div key={key} class="stack">
            <div class="row">
              <Name class="grow">{nameOf(t, property)}</Name>
              <strong>{fresh ? text : t.output.unknown(text)}</strong>
            </div>
            {fresh && settable && (
              <Setter property={property} value={view[key]} onSet={value => send({ [key]: value })} />
            )}
          </div>
        )
      })}
      {about.buttons.length > 0 && (
        <div class="toolbar last" aria-busy={action.busy}>
          {about.buttons.map(button => (
            <button key={button.id} type="button" disabled={!fresh} onClick={() => send(button.input)}>
              {nameOf(t, button)}
            </button>
          ))}
        </div>
      )}
      <Problem failure={action.failure} />
    </li>
  )
}

function textOf(t: Texts, property: PropertyAbout, value: unknown): string {
  const { type, choices, unit = '' } = property
  if (value === null || value === undefined) return '—'
  if (typeof value === 'string') return choices[value]?.[t.spoken] ?? value
  const number = Number(value)
  if (type === 'flag') return stateWord(t, { opens: false }, number === 1)
  if (type === 'share') return t.format.percent(number)
  if (type === 'duration') return t.format.duration(number)
  const { decimals = Math.min(MAX_DECIMALS, String(number).split('.')[1]?.length ?? 0) } = property
  return valueText(t, { ...property, unit, decimals, binary: false, opens: false }, number)
}

interface SetterProps {
  property: PropertyAbout
  value: unknown
  onSet: (value: unknown) => void
}

function Setter({ property, value, onSet }: SetterProps): VNode {
  const t = useTexts()
  const { type, choices, settable } = property
  const name = nameOf(t, property)
  if (type === 'flag') {
    const on = Boolean(value)
    return (
      <button
        type="button"
        class="switch"
        role="switch"
        aria-label={name}
        aria-checked={on}
        onClick={() => onSet(!on)}
      />
    )
  }
  if (type === 'choice') {
    const options = Object.entries(choices).map(([it, names]) => ({ value: it, text: nameOf(t, { names }) }))
    return <Segmented kind="chips" label={name} options={options} value={String(value)} onChange={onSet} />
  }
  if (type !== 'text') {
    const [bounds, scale] = type === 'share' ? [{ min: 0, max: 100 }, 100] : [settable, 1]
    return <NumberEntry label={name} button={t.home.set} {...bounds} onEnter={it => onSet(it / scale)} />
  }
  return (
    <form
      class="entry"
      onSubmit={event => {
        event.preventDefault()
        onSet(new FormData(event.currentTarget).get('value'))
      }}
    >
      <input name="value" type="text" required aria-label={name} />
      <button type="submit">{t.home.set}</button>
    </form>
  )
}
