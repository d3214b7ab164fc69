/** An entity's description as a card needs it, with every text in each language. */
import { type Text, word } from '../../base/messages.ts'
import { type Entity, type Fields, type Property, shownProperties } from './entity.ts'

export interface Names {
  readonly en: string
  readonly ru: string
}

export interface PropertyAbout extends Omit<Property, 'label' | 'choices'> {
  readonly names: Names
  readonly choices: Readonly<Record<string, Names>>
}

export interface ControlAbout {
  readonly id: string
  readonly kind: string
  readonly names: Names
  readonly properties: readonly PropertyAbout[]
  readonly buttons: readonly { readonly id: string; readonly names: Names; readonly input: Fields }[]
}

function namesOf(text: Text): Names {
  return { en: word(text, 'en'), ru: word(text, 'ru') }
}

export function controlAbout(entity: Entity): ControlAbout {
  const { name, commands } = entity.kind
  return {
    id: entity.id,
    kind: name,
    names: namesOf(entity.label),
    properties: shownProperties(entity).map(({ label = entity.label, choices = {}, ...rest }) => ({
      ...rest,
      names: namesOf(label),
      choices: Object.fromEntries(Object.entries(choices).map(([value, text]) => [value, namesOf(text)])),
    })),
    buttons: (commands?.buttons ?? []).map(({ label, ...rest }) => ({ ...rest, names: namesOf(label) })),
    ...entity.about?.(),
  }
}
