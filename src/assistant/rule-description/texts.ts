/** The parts of a rule in words. Durations, names and conditions come already worded. */
import { defineTexts } from '../../base/messages.ts'
import { accusative } from '../../base/profile/labels.ts'
import type { Weekday } from '../../control/rules/calendar.ts'

const en = {
  at: (p: { times: string }) => `at ${p.times}`,
  cron: (p: { pattern: string }) => `on the cron schedule ${p.pattern}`,
  when: (p: { condition: string }) => `when ${p.condition}`,
  trueFor: (p: { time: string }) => `once that has lasted ${p.time}`,
  until: (p: { condition: string }) => `until ${p.condition}`,
  during: (p: { hours: string }) => `during ${p.hours}`,
  days: (p: { days: readonly Weekday[] }) =>
    `on ${p.days.map(day => day.charAt(0).toUpperCase() + day.slice(1)).join(', ')}`,
  deeds: (p: { deeds: string[] }) => p.deeds.join(' and '),
  object: (p: { name: string }) => `the ${p.name}`,
  keep: (p: { output: string; on: boolean }) => `keep ${p.output} ${p.on ? 'on' : 'off'}`,
  level: (p: { share: string }) => `at ${p.share}`,
  limitedTo: (p: { time: string }) => `(its limit is ${p.time} at a time)`,
  endless: 'with no time limit',
  blocks: (p: { outputs: string[] }) => `(which keeps ${p.outputs.join(' and ')} from starting)`,
  repeat: (p: { time: string }) => `again every ${p.time} while that lasts`,
  once: 'once each time that begins',
  missed: (p: { time: string }) => `up to ${p.time} late`,
  keepOnFailure: 'carrying on if a sensor fails',
  actOnFailure: 'and also if a sensor fails',
}

const DAYS_RU = { mon: 'пн', tue: 'вт', wed: 'ср', thu: 'чт', fri: 'пт', sat: 'сб', sun: 'вс' }

const ru: typeof en = {
  at: p => `в ${p.times}`,
  cron: p => `по расписанию cron ${p.pattern}`,
  when: p => `когда ${p.condition}`,
  trueFor: p => `если это длится ${p.time}`,
  until: p => `до момента, когда ${p.condition}`,
  during: p => `в часы ${p.hours}`,
  days: p => `по ${p.days.map(day => DAYS_RU[day]).join(', ')}`,
  deeds: p => p.deeds.join(' и '),
  object: p => accusative(p.name),
  keep: p => `держать ${p.output} ${p.on ? 'во включённом' : 'в выключенном'} состоянии`,
  level: p => `(${p.share})`,
  limitedTo: p => `(предел — ${p.time} подряд)`,
  endless: 'без ограничения времени',
  blocks: p => `(в это время нельзя включить ${p.outputs.join(' и ')})`,
  repeat: p => `повторяя через ${p.time}, пока это так`,
  once: 'по одному разу на каждый такой случай',
  missed: p => `с опозданием до ${p.time}`,
  keepOnFailure: 'продолжая при отказе датчика',
  actOnFailure: 'а также при отказе датчика',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    ruleDescription: typeof en
  }
}

export const texts = defineTexts('ruleDescription', { en, ru })
