import { setTimeout as sleep } from 'node:timers/promises'
import type { Demo } from './demo.ts'
import { HerculesError } from '../../base/errors.ts'
import { Client } from '../../cli/client.ts'

const TITLE = 'Put the probe where the heat matters'
const LESSON = `---
id: probe-placement
topic: temperature
visibility: hub
safe_to_import: yes
---
# ${TITLE}
A temperature probe beside a door or a fan reads the draught. Place it among the things that must stay cool.
`
const TRIES = 100
const PAUSE_MS = 100

/** Passes a lesson from the fridge to the closet through the hub's usual routes, and tells the result. */
export async function passLesson({ fridge, closet, hub, ownerKey }: Demo): Promise<string> {
  const call = <Result>({ url }: { url: string }, path: string, body: object): Promise<Result> =>
    new Client({ base: url }, ownerKey).call('POST', `/api/${path}`, body)
  const offer = { agent_id: 'closet', skill_id: 'fridge/probe-placement' }
  try {
    await call(fridge, 'base/publish_lesson', { lesson: LESSON })
    // The agents have only just started, and may not have reached the hub yet.
    const { proposal_id, state } = await patiently(() =>
      call<{ proposal_id: string; state: string }>(hub, 'hub/propose_import', offer),
    )
    if (state === 'pending') await call(closet, 'base/accept_import', { proposal_id })
    return `A lesson has travelled from the fridge, through the hub, to the closet: "${TITLE}".`
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    return `The fridge's lesson did not reach the closet: ${error.message}`
  }
}

async function patiently<Result>(attempt: () => Promise<Result>, triesLeft = TRIES): Promise<Result> {
  try {
    return await attempt()
  } catch (error) {
    if (triesLeft === 0) throw error
    await sleep(PAUSE_MS)
    return patiently(attempt, triesLeft - 1)
  }
}
