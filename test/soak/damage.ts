/** Faults of files: bad profiles, and damage in the data folder. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Machine } from './machine.ts'
import type { Fault } from './plan.ts'
import type { Random } from './random.ts'
import { HUB, now } from './site.ts'

const PAGE = 4096

const BAD_PROFILES: Record<string, (text: string, random: Random) => string> = {
  'a misspelt key': text => text.replace('timezone:', 'timezoen:'),
  'broken YAML': text => text.replace('timezone: UTC', 'timezone: "UTC'),
  'an unset variable': text => text.replace('timezone: UTC', 'timezone: ${NOT_SET}'),
  'a missing parent': text => `extends: ./gone.yaml\n${text}`,
  'no bytes': () => '',
  'zero bytes': text => '\0'.repeat(text.length),
  // Just short of a line's end, which mostly leaves valid YAML.
  'its end cut off': (text, random) => text.slice(0, random.pick([...text.matchAll(/[^\n:]\n/g)]).index),
}

const DAMAGES: Record<string, (bytes: Buffer, random: Random) => Buffer> = {
  emptied: () => Buffer.alloc(0),
  'cut short': (bytes, random) => bytes.subarray(0, random.between(0, Math.floor(bytes.length * 0.9))),
  'partly zeroed': (bytes, random) => {
    const from = PAGE * random.between(0, Math.floor(Math.max(0, bytes.length - 1) / PAGE))
    return Buffer.from(bytes).fill(0, from, Math.min(from + PAGE, bytes.length))
  },
}

function flipBit(bytes: Buffer, random: Random) {
  const flipped = Buffer.from(bytes)
  flipped[random.between(0, Math.max(0, bytes.length - 1))] ^= 1 << random.between(0, 7)
  return flipped
}

/** An agent refuses the edit at once. With `restarts`, it must also start on the profile before it. */
export function saveBadProfile({ ms }: Fault, machine: Machine, random: Random, restarts: boolean) {
  return machine.profileEdits.run(async () => {
    const good = readFileSync(machine.profileFile, 'utf8')
    const [what, spoil] = random.pick(Object.entries(BAD_PROFILES))
    writeFileSync(machine.profileFile, spoil(good, random))
    if (restarts) await machine.end(random.pick(['SIGKILL', 'SIGTERM']))
    await machine.standsAlone(`a profile with ${what}`, 'profile:invalid')
    if (!restarts) await sleep(ms)
    writeFileSync(machine.profileFile, good)
    // A hub reads its profile only at a start.
    if (machine.id === HUB) await machine.end('SIGTERM')
    await machine.recovers('profile:invalid')
    return what
  })
}

/** Damages the identity, and one of the small files that a start must do without. */
export function damageFiles(machine: Machine, random: Random) {
  return machine.diskFaults.run(async () => {
    const identity = join(machine.folder, 'identity.json')
    const other = random.pick(['last-profile.json', 'lock'])
    const [how, damage] = random.pick(Object.entries(DAMAGES))
    const whole = readFileSync(identity)
    await machine.end('SIGKILL', {
      whileDown() {
        for (const file of [identity, join(machine.folder, other)])
          writeFileSync(file, damage(readFileSync(file), random))
      },
    })
    await machine.standsAlone(`an identity that was ${how}`, 'part:identity')
    writeFileSync(identity, whole)
    await machine.recovers('part:identity')
    return `identity.json and ${other} ${how}`
  })
}

/** SQLite has checksums only in its log, so a single flipped bit is tried only there. */
export function damageDatabase(machine: Machine, random: Random) {
  return machine.diskFaults.run(async () => {
    const name = random.pick(['hercules.db', 'hercules.db-wal'])
    const inLog = name.endsWith('-wal') && { 'with a bit flipped': flipBit }
    const [how, damage] = random.pick(Object.entries({ ...DAMAGES, deleted: undefined, ...inLog }))
    const file = join(machine.folder, name)
    const loss = { at: 0, told: false }
    await machine.end('SIGKILL', {
      whileDown() {
        loss.at = now()
        machine.damages.push(loss)
        if (damage && existsSync(file)) writeFileSync(file, damage(readFileSync(file), random))
        else rmSync(file, { force: true })
      },
    })
    loss.told = machine.loggedSinceStart('"alert":"storage:damaged"')
    return `${name} ${how}; ${loss.told ? 'the loss was told' : 'no loss was told'}`
  })
}
