/** What the benchmarks share. They read /proc, so they need Linux. */
import { randomUUID } from 'node:crypto'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { scratchFolder } from '../test/support/storage.ts'

/** Stands in for a test's `t`, so that the tests' helpers can be used here. */
export async function withCleanUp(work) {
  const steps = []
  try {
    return await work({ teardown: step => steps.push(step) })
  } finally {
    for (const step of steps.reverse()) await step()
  }
}

export function profileFile(text) {
  const file = join(scratchFolder(), 'profile.yaml')
  writeFileSync(file, text)
  return file
}

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)]
}

export const median = values => quantile(values, 0.5)

/** All threads, by the scheduler's own count, and children that have ended, by ticks of 10 ms. */
export function cpuMs(pid) {
  const threads = readdirSync(`/proc/${pid}/task`).map(id =>
    parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8')),
  )
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(13, 15)
  return threads.reduce((sum, ns) => sum + ns) / 1e6 + (Number(user) + Number(system)) * 10
}

/** In MiB: `VmRSS` is resident now, `VmHWM` the most so far, `RssFile` what files back and `RssAnon` the rest. */
export function memory(pid, field) {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
}

/**
 * One kept-open connection that posts JSON. `node:http` takes as long to ask as a server does to answer, so with it
 * no server here would ever be fully loaded.
 */
export class Asker {
  #socket
  #head
  #received = Buffer.alloc(0)
  #waiting

  constructor(url, key) {
    const { hostname, port, host } = new URL(url)
    this.#head = `POST /api/mesh/intent HTTP/1.1\r\nhost: ${host}\r\nx-api-key: ${key}\r\ncontent-type: application/json`
    this.#socket = connect({ host: hostname, port: Number(port), noDelay: true })
      .on('data', chunk => this.#take(chunk))
      .on('error', error => this.#waiting?.reject(error))
      .on('close', () => this.#waiting?.reject(new Error('The connection was closed.')))
  }

  /** Resolves to the reply's envelope. */
  ask(message) {
    const body = JSON.stringify({
      requestId: randomUUID(),
      sender: 'bench',
      intent: 'ask',
      payload: { message },
    })
    this.#socket.write(`${this.#head}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`)
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }))
  }

  close() {
    this.#socket.destroy()
  }

  #take(chunk) {
    const all = (this.#received = Buffer.concat([this.#received, chunk]))
    const bodyAt = all.indexOf('\r\n\r\n') + 4
    const head = all.toString('latin1', 0, bodyAt)
    if (bodyAt < 4 || all.length < bodyAt + Number(/content-length: (\d+)/i.exec(head)?.[1])) return
    this.#received = Buffer.alloc(0)
    if (head.startsWith('HTTP/1.1 200')) this.#waiting.resolve(JSON.parse(all.toString('utf8', bodyAt)))
    else this.#waiting.reject(new Error(String(all)))
  }
}

/** On a connection of its own. */
export function askOnce({ url, key }, message) {
  const asker = new Asker(url, key)
  return asker.ask(message).finally(() => asker.close())
}

/** Calls `work` flat out on 16 connections. Resolves to how many times it did. */
export async function underLoad({ url, key }, ms, work) {
  const askers = Array.from({ length: 16 }, () => new Asker(url, key))
  const until = performance.now() + ms
  let count = 0
  const keepAsking = async asker => {
    while (performance.now() < until) await work(asker, count++)
  }
  await Promise.all(askers.map(keepAsking)).finally(() => askers.forEach(asker => asker.close()))
  return count
}

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map(row => String(row[column] ?? '').length)))
  const pad = (cell, column) => String(cell)[column === 0 ? 'padEnd' : 'padStart'](widths[column])
  for (const row of rows) console.log(row.map(pad).join('  '))
}
