/** The form in which a model writes a rule. It is flat because small models make mistakes in nested data. */
import * as v from 'valibot'
import type { BaseProfile } from '../../base/profile/profile.ts'
import { formatDuration } from '../../base/duration.ts'
import { HerculesError } from '../../base/errors.ts'
import { channelsOf } from '../../assistant/tools/choices.ts'
import type { Written } from './vetting.ts'
import { stepKindsOf } from '../../control/steps/kinds.ts'

type Text = 'output' | 'for' | 'level' | 'alert' | 'severity' | 'when' | 'after' | 'until'
type Timing = 'during' | 'days' | 'at' | 'cron' | 'repeat'

export type Form = { readonly name: string; readonly action: string } & {
  readonly [Key in Text | Timing]?: string | undefined
}

/** The form's values are checked as a profile's are, so that a model gets the same helpful errors. */
export function formSchema(profile: BaseProfile): v.GenericSchema<unknown, Form> {
  const text = (description: string): v.GenericSchema<string> =>
    v.pipe(v.string(), v.description(description))
  const optional = (description: string): v.GenericSchema<string | undefined> => v.optional(text(description))
  const switching = switchingSteps(profile)
  return v.strictObject({
    name: text('A new short name with hyphens and no spaces, such as "water-by-day". At most 40 characters'),
    action: v.pipe(
      v.picklist([...switching, 'hold', 'holdOff', 'alert']),
      v.description(
        `${switching.join(', ')}: switch once. hold: keep on while the condition lasts. holdOff: keep a normally-on output off. alert: only send the alert`,
      ),
    ),
    output: optional(`What to switch. One of: ${outputsIn(profile)}`),
    for: optional('How long turnOn lasts, with its unit, such as "20s" or "5m"'),
    level: optional('Only for a dimmable output, such as "40%"'),
    alert: optional('A message to send to the owner. At most 500 characters'),
    severity: optional('Of the alert: info, warning or critical'),
    when: optional(
      `A condition such as "a < 30 and not b", with < <= > >= == != and or not, avg(a, 10m). No times of day. At most 500 characters. Channels: ${channelsIn(profile)}`,
    ),
    after: optional('How long "when" must stay true first, such as "5m"'),
    until: optional('A condition that ends a hold, if it is not simply the opposite of "when"'),
    during: optional('The local hours in which it may act. "Not at night" is "06:00-22:00"'),
    days: optional('Such as "mon-fri" or "sat,sun"'),
    at: optional('Local times at which to act, such as "06:30" or "06:30,19:00"'),
    cron: optional('In place of "at": five cron fields, such as "0 */2 * * *"'),
    repeat: optional('Switch again this often while "when" lasts, such as "15m". At least 1s'),
  })
}

/** Turns the form into a rule. An empty text counts as absent, since models write one to omit a field. */
export function ruleOf(form: Form, profile: BaseProfile): Written {
  const given = filled(form) as Form
  const { action, output, alert, after, when, until, during, days, at, cron, repeat } = given
  if (action === 'alert' ? !alert : !output)
    refuse(`The action ${action} needs "${action === 'alert' ? 'alert' : 'output'}". Add it.`)
  if (after && (at ?? cron)) refuse('A schedule is a moment, so "after" does not apply. Remove it.')
  const switches = switchingSteps(profile).includes(action)
  if (given.for && !switches)
    refuse(
      `"for" is for ${switchingSteps(profile).join(' and ')}, not ${action}. To wait first, use "after".`,
    )
  const steps = [
    ...(switches ? [filled({ [action]: output, for: given.for, level: given.level })] : []),
    ...(alert ? [filled({ alert, severity: given.severity })] : []),
  ]
  return filled({
    when,
    for: after,
    until,
    during: during?.split(','),
    days,
    at: at?.split(','),
    cron,
    ...(switches || action === 'alert' ? {} : { [action]: output, level: given.level }),
    // oxlint-disable-next-line unicorn/no-thenable -- a list of steps, which `await` leaves alone
    then: steps.length > 0 ? steps : undefined,
    repeat,
  })
}

/** The keys of the steps that the form can express: those whose value is the output to switch. */
function switchingSteps(profile: BaseProfile): string[] {
  return stepKindsOf(profile).flatMap(kind =>
    kind.switches && kind.devices?.[kind.key] === 'output' ? kind.key : [],
  )
}

function filled(fields: Written): Written {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== ''))
}

function outputsIn({ outputs }: BaseProfile): string {
  const allowed = outputs.filter(({ byModel }) => byModel !== 'deny')
  return described(allowed, ({ safe, maxOn, maxOff }) => {
    const longest = maxOn ?? maxOff
    return [safe ? 'normally on' : '', longest ? `at most ${formatDuration(longest)} at a time` : '']
  })
}

function channelsIn(profile: BaseProfile): string {
  return described(channelsOf(profile), ({ binary, unit }) => [binary ? 'on or off' : unit])
}

function described<Item extends { readonly id: string; readonly names: readonly string[] }>(
  items: readonly Item[],
  notesOf: (item: Item) => string[],
): string {
  const each = items.map(item => {
    const notes = [...item.names, ...notesOf(item)].filter(note => note !== '' && note !== item.id)
    return notes.length > 0 ? `${item.id} (${notes.join(', ')})` : item.id
  })
  return each.join('; ') || 'none'
}

function refuse(message: string): never {
  throw new HerculesError('BAD_RULE', message)
}
