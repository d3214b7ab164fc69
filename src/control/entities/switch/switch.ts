/** A guarded output, as an entity. Its tool is `set_output`. */
import * as v from 'valibot'
import { type Language, spokenFor } from '../../../base/language.ts'
import { outputLabel } from '../../../base/profile/labels.ts'
import type { BaseProfile, OutputConfig } from '../../../base/profile/profile.ts'
import type { OutputView } from '../../../base/protocol/devices.ts'
import { namedInManifest } from '../../../base/protocol/manifest.ts'
import { durationText } from '../../../base/protocol/validate.ts'
import { ownersText } from '../../../base/texts.ts'
import type { Entity, EntityKind, Property } from '../entity.ts'
import type { Installation } from '../installation.ts'
import { texts } from '../texts.ts'
import { outputAbout } from './about.ts'
import { attributesOf, componentsOf } from './home-assistant.ts'

interface SwitchParts extends Pick<Installation, 'guard' | 'commands' | 'clock'> {
  readonly voiceOf: (profile: BaseProfile, language: Language) => OutputWords
}

/** How the assistant speaks of outputs. */
interface OutputWords {
  output(id: string): { readonly opens: boolean }
  restraints(id: string, view: Partial<OutputView>): string[]
}

export const switchFields = {
  on: v.boolean(),
  for: v.optional(durationText),
  level: v.optional(
    v.pipe(
      v.number(),
      v.minValue(0),
      v.maxValue(1),
      v.description('From 0 to 1, for a dimmable output only'),
    ),
  ),
  force: v.optional(
    v.pipe(v.boolean(), v.description('Overrules a stop rule. Only if the person said "anyway"')),
  ),
}

const PROPERTIES: readonly Property[] = [
  { key: 'on', type: 'flag', meaning: '1 if an output is on.', settable: {} },
  { key: 'level', type: 'share', meaning: "A dimmable output's level.", label: texts.level, settable: {} },
]

export function switchKind({ guard, commands, clock, voiceOf }: SwitchParts): EntityKind {
  const entityOf = (profile: BaseProfile, output: OutputConfig): Entity => {
    const { id, names } = output
    const labels = { en: outputLabel(profile, output, 'en'), ru: outputLabel(profile, output, 'ru') }
    const state = (): OutputView => outputView({ guard, commands, profile }, id)
    const inWords = (view: Partial<OutputView>): string[] =>
      voiceOf(profile, spokenFor(profile.agent.language)).restraints(id, view)
    return {
      kind,
      id,
      label: ownersText(labels),
      names,
      properties: PROPERTIES,
      state,
      about: () => outputAbout(output, labels, voiceOf(profile, 'en').output(id).opens),
      homeAssistant: {
        components: plain => componentsOf(output, plain),
        attributes: () => attributesOf(state(), clock.now(), inWords),
        complete: input => ({ on: input['level'] !== 0, ...input }),
      },
    }
  }
  const kind: EntityKind = {
    name: 'switch',
    noun: 'output',
    list: 'outputs',
    commands: { input: v.strictObject(switchFields), example: { on: true, for: '30s' } },
    changes: {
      subscribe(listener) {
        const cancels = [
          guard.actions.subscribe(({ output }) => listener(output)),
          commands.changes.subscribe(listener),
        ]
        return () => cancels.forEach(cancel => cancel())
      },
    },
    entities: profile => profile.outputs.map(output => entityOf(profile, output)),
    vocabulary: ({ outputs }) => ({
      outputs: outputs.map(it => ({ ...namedInManifest(it), kind: it.kind, dimmable: it.dimmable })),
    }),
  }
  return kind
}

export function outputView(
  { guard, commands, profile }: Pick<Installation, 'guard' | 'commands' | 'profile'>,
  id: string,
): OutputView {
  const { on, level, leftMs } = guard.state(id)
  const { manualLeftMs, pause, silenced, rest, chattering } = commands.control(id)
  const isSafe = profile.outputs.some(output => output.id === id && output.safe === on)
  const objection = isSafe ? commands.objection({ output: id, on: !on }) : undefined
  return {
    on,
    level,
    leftMs: leftMs && Math.round(leftMs),
    manualLeftMs: manualLeftMs && Math.round(manualLeftMs),
    lock: guard.lockOf(id),
    blocked: objection && {
      blockedBy: objection.blockedBy,
      condition: objection.condition ?? '',
      unknown: objection.unknown,
    },
    pause: pause && { ...pause, leftMs: Math.round(pause.leftMs) },
    rest: rest && { ...rest, leftMs: Math.round(rest.leftMs) },
    silenced: silenced.length > 0 ? silenced : undefined,
    chattering: chattering || undefined,
  }
}
