import type { RefusalCode, StopCode } from '../../control/action.ts'
import { englishExplanations } from './explanations.ts'
import type { Phrases, Subject } from './phrases.ts'
import { englishRestraints } from './restraints.ts'
import { englishWrites } from './writes.ts'

const REFUSALS: Record<Exclude<RefusalCode, 'INTERLOCKED' | 'BLOCKED' | 'LOCKED'>, string> = {
  MIN_OFF: 'it has to stay off a while longer',
  MIN_ON: 'it has to stay on a while longer',
  DAILY_LIMIT: 'it has used up its time for these 24 hours',
  CANCELLED: 'a later command cancelled this one',
  HARDWARE: 'the hardware did not respond',
  STORAGE: 'the card is too slow to record it',
  STOPPING: 'the agent is stopping or reloading',
  MODEL_DENIED: 'the profile does not let a model switch it',
  FORBIDDEN: 'you are not allowed to switch it',
}

const STOPS: Record<StopCode, string> = {
  TIME_UP: 'its time was up',
  MAX_ON: 'it reached its longest allowed run',
  MAX_OFF: 'it had been off for as long as is allowed',
  DAILY_LIMIT: 'it reached its daily limit',
  INTERRUPTED: 'the agent restarted in the middle of its run',
  FROZEN: 'the agent was frozen',
  SHUTDOWN: 'the agent was stopped',
  BLOCKED: 'what it requires stopped being true',
  LOCKED: 'it ran without the effect that it must have, and was locked',
  RELOAD: 'the profile changed',
}

const MONTHS = 'January February March April May June July August September October November December'
const STATISTICS = { min: 'lowest', max: 'highest', mean: 'mean' }

function onOrOff({ opens }: Subject, on: boolean): string {
  return opens ? (on ? 'open' : 'closed') : on ? 'on' : 'off'
}

/** "The tomatoes are", but "the gas is". */
const be = ({ name }: Subject): string => (/[^aisu]s$/.test(name) ? 'are' : 'is')

function state(adverb: string): Phrases['is'] {
  return (subject, on, level) =>
    `The ${subject.name} ${be(subject)} ${adverb}${onOrOff(subject, on)}${level ? ` at ${level}` : ''}`
}

function toSwitch({ name, opens }: Subject, on: boolean): string {
  return `${opens ? (on ? 'open' : 'close') : on ? 'turn on' : 'turn off'} the ${name}`
}

function switched({ opens }: Subject, on: boolean): string {
  return opens ? (on ? 'opened' : 'closed') : on ? 'turned on' : 'turned off'
}

const listed = (subjects: readonly Subject[]): string => subjects.map(({ name }) => `the ${name}`).join(', ')

const count = (n: number, thing: string): string => `${n} ${thing}${n === 1 ? '' : 's'}`

export const english: Phrases = {
  decimalMark: '.',
  durationUnits: { d: 'd', h: 'h', m: 'min', s: 's' },
  units: {},
  yes: 'yes',
  no: 'no',
  simulated: '(simulated)',

  onOrOff,
  is: state(''),
  isNow: state('now '),
  isAlready: state('already '),
  forTime: time => `for ${time}`,
  timeLeft: time => `${time} left`,
  atItsLimit: 'which is its limit',
  rulesPaused: time => `Rules will leave it alone for ${time}.`,
  notSwitched: (subject, on, why) => `I did not ${toSwitch(subject, on)}: ${why}.`,
  refusal: (code, blockedBy) =>
    code === 'INTERLOCKED' ? `it may not run together with the ${blockedBy}` : REFUSALS[code],
  restraints: englishRestraints,
  tryAgainIn: time => `Try again in ${time}.`,
  awaitsApproval: (what, id) =>
    `Not done yet. The owner has to approve this first: ${what} (approval ${id}).`,
  nothingSwitched: 'Nothing was switched.',
  toSwitch: (subject, on, level) => toSwitch(subject, on) + (level ? ` at ${level}` : ''),
  overruling: 'even against a stop rule',
  offerToAcknowledge: 'Acknowledge the alerts?',
  releases: {
    resume: {
      offer: subjects => `Put ${listed(subjects)} back to automatic?`,
      done: subject => `The ${subject.name} ${be(subject)} back to automatic.`,
      needless: subject => `The ${subject.name} ${be(subject)} on automatic already.`,
    },
    unlock: {
      offer: subjects => `Unlock ${listed(subjects)}?`,
      done: subject => `The ${subject.name} ${be(subject)} unlocked.`,
      needless: subject => `The ${subject.name} ${be(subject)} not locked.`,
    },
  },
  allAutomatic: 'Everything is on automatic already.',
  sayYes: 'Say yes.',
  declined: 'All right. Nothing was changed.',
  noQuestion:
    'No question of mine is waiting for an answer, so nothing was changed. Say what you want in full.',
  which: names => `Which one do you mean: ${names}?`,

  readAgo: age => `read ${age} ago`,
  stale: (value, age) => `no current reading. The last one is stale: ${value}, ${age} ago`,
  noReading: 'no reading',
  sensorSays: reason => reason,
  noDevices: 'This agent has no devices.',

  remembered: fact => `I will remember: ${fact}`,
  nothingRemembered: 'I remember nothing like that.',
  forgotten: fact => `Forgotten: ${fact}`,
  whichFact: 'Several facts fit, so I forgot none. Which one do you mean?',
  writes: englishWrites,

  noAlerts: 'No alerts.',
  alerts: n => `${count(n, 'alert')}:`,
  acknowledgedMark: 'acknowledged',
  acknowledged: n => (n === 0 ? 'There is nothing to acknowledge.' : `Acknowledged ${count(n, 'alert')}.`),

  periods: {
    today: 'today',
    yesterday: 'yesterday',
    'last-night': 'last night',
    'this-morning': 'this morning',
    'this-week': 'this week',
    'last-week': 'last week',
    'this-month': 'this month',
  },
  inTheLast: time => `in the last ${time}`,
  at: (time, day) => `at ${time}${day ? ` ${day}` : ''}`,
  date: (year, month, day) => `on ${day} ${MONTHS.split(' ')[month - 1]}${year ? ` ${year}` : ''}`,
  statistic: (which, value, at) => `${STATISTICS[which]} ${value}${at ? ` ${at}` : ''}`,
  allTheTime: value => `${value} the whole time`,
  partOfTheTime: (value, percent) => `${value} ${percent} of the time`,
  noSamples: (name, period) => `There are no readings of ${name} ${period}.`,
  covered: percent =>
    `Readings cover ${percent < 1 ? 'less than 1' : `${percent < 100 ? 'only ' : ''}${percent}`}% of that time.`,
  moves: (subject, on, n, atLeast, lastAt) =>
    `${switched(subject, on)} ${atLeast ? 'at least ' : ''}${count(n, 'time')}${lastAt ? `, last ${lastAt}` : ''}`,
  timeSpent: (value, time) => `${value} for ${time}`,
  used: (amount, resetAt) =>
    resetAt ? `the meter was reset ${resetAt}, and ${amount} was used since` : `${amount} used`,
  went: (from, to) => (from === to ? `began and ended at ${to}` : `went from ${from} to ${to}`),
  explanations: englishExplanations,
  ran: (subject, on, time, runs, period) =>
    runs === 0
      ? `The ${subject.name} was not ${switched(subject, on)} ${period}.`
      : `The ${subject.name} was ${onOrOff(subject, on)} for ${time} ${period}, in ${count(runs, on ? 'run' : 'break')}.`,
  someInterrupted:
    'The agent went down during a run, which counts only until its last sign of life. It may have been longer.',
  switchedAt: (subject, on, time, why) =>
    `The ${subject.name} was last ${switched(subject, on)} ${time}: ${why}.`,
  notInLog: (subject, on, period) =>
    `The log does not show the ${subject.name} being ${switched(subject, on)}${period ? ` ${period}` : ''}.`,
  byRule: (rule, reason) => `rule ${rule}, ${reason}`,
  byCaller: (caller, reason) => `${caller === 'owner' ? 'the owner' : caller} asked: “${reason}”`,
  byGuard: code => STOPS[code],

  notUnderstood: 'I did not understand that, and nothing was switched.',
  tryThese: examples => `You can say: ${examples.map(example => `"${example}"`).join(', ')}.`,
  example: (kind, name) =>
    ({
      read: `what is the ${name}?`,
      switch: `turn on the ${name} for 20 seconds`,
      why: `why did the ${name} run?`,
    })[kind],
  otherExamples: ['status', 'remember that the spare key is in the shed'],
  modelFailed: {
    timeout: 'The model did not answer in time.',
    budget: "The model's budget for the day is spent.",
    steps: 'The model did not reach an answer, so I stopped it.',
    unavailable: 'The model cannot be reached.',
  },
  outcomeUnknown: 'The agent stopped while doing this, so its outcome is unknown. It was not run again.',
  notAllowed: 'That is not allowed.',
}
