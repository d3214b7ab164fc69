/** Drafts lessons for the garden from fixed text, numbers and built-in names, never the owner's words. */
import { builtInDrivers } from '../../hardware/drivers/index.ts'
import type { Item } from '../garden/api.ts'
import { switchedBy } from '../../control/rules/rule-config.ts'
import { formatDuration } from '../../base/duration.ts'
import { messageOf } from '../../base/errors.ts'
import { chatters, isFlaky } from './devices.ts'
import { StoredValues } from './stored-values.ts'
import type { ReflectorParts } from './parts.ts'
import type { DraftedLesson, Reflection, RuleFigures, SensorFigures } from './report.ts'

type Draft = Pick<Item, 'id' | 'title' | 'topic' | 'text'>

/** Each lesson is published once under one policy, so that the owner's edit or removal stands. */
export async function draftLessons(
  parts: ReflectorParts,
  { rules, sensors }: Pick<Reflection, 'rules' | 'sensors'>,
): Promise<DraftedLesson[]> {
  const visibility = parts.config().lessons
  if (visibility === 'none') return []
  const drafts = [
    ...rules.filter(chatters).map(rule => aboutChatter(parts, rule)),
    ...sensors.filter(isFlaky).flatMap(sensor => aboutSensor(parts, sensor) ?? []),
  ]
  const written = new StoredValues<DraftedLesson>(parts.store, 'lesson')
  const lessons: DraftedLesson[] = []
  for (const draft of new Map(drafts.map(it => [it.id, it])).values()) {
    const { id, title } = draft
    try {
      let lesson = written.get(id)
      if (lesson?.visibility !== visibility) {
        const markdown = await parts.publishLesson(lessonOf(parts, draft, visibility))
        lesson = { id, title, visibility, markdown }
        await written.set(id, lesson)
      }
      lessons.push(lesson)
    } catch (error) {
      parts.log.warn('A lesson could not be drafted', { lesson: id, error: messageOf(error) })
    }
  }
  return lessons
}

function lessonOf({ mesh, simulated }: ReflectorParts, draft: Draft, visibility: Item['visibility']): Item {
  const origin = `Drafted by an agent from its own measurements${simulated ? ', on simulated hardware' : ''}. The advice was not tested there.`
  return {
    ...draft,
    kind: 'lesson',
    text: `${draft.text}\n\n${origin}`,
    source_agent: mesh.access.credentials.id,
    visibility,
    friends: [],
    safe_to_import: true,
    requires_approval: true,
    contains_private_context: false,
  }
}

function aboutChatter(
  { profile, rules, config }: ReflectorParts,
  { id, starts, tooSoon }: RuleFigures,
): Draft {
  const rule = rules()[id] ?? {}
  const kind =
    profile().outputs.find(output => switchedBy(rule, profile()).includes(output.id))?.kind ?? 'alert'
  const wait = rule.for === undefined ? 'no "for"' : `"for: ${formatDuration(rule.for)}"`
  return {
    id: `reflection-chatter-${kind}`,
    title: `When the ${kind} rule chatters`,
    topic: 'rules',
    text:
      `One ${kind} rule with ${rule.until === undefined ? 'no' : 'an'} "until" and ${wait} started ${starts} times in at most two days, ` +
      `${tooSoon} of them within ${formatDuration(config().chatterWithin)} of the start before. ` +
      'A reading that hovers at a threshold does this. Put "until" well away from "when", or make the rule wait with "for".',
  }
}

/** Only built-in drivers get a lesson: a custom driver's name is the owner's text and helps nobody else. */
function aboutSensor(
  { profile }: ReflectorParts,
  { channel, reads, failed }: SensorFigures,
): Draft | undefined {
  const sensor = profile().sensors.find(({ channels }) => channels.some(({ id }) => id === channel))
  if (!sensor || !Object.hasOwn(builtInDrivers, sensor.driver)) return undefined
  return {
    id: `reflection-sensor-${sensor.driver}`,
    title: `When reads of the ${sensor.driver} sensor fail`,
    topic: 'sensors',
    text:
      `One ${sensor.driver} sensor that is read every ${formatDuration(sensor.every)} failed ${failed} of ${reads} reads in 24 hours. ` +
      'Check the wires and the power first, and decide with "onFailure" what each rule does while it has no value.',
  }
}
