/** What the benchmarks share. They read /proc, so they need Linux. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { Agent, request } from 'node:http'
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

/** In MiB: `VmRSS` is resident now, `VmHWM` the most so far, and `RssAnon` what no file backs. */
export function memory(pid, field) {
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
}

/** Resolves to the parsed reply. It is lighter than `fetch`, so that the load's maker is not what limits it. */
export function post(url, body, headers = {}, agent = undefined) {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', agent, headers: { 'content-type': 'application/json', ...headers } }
    request(url, options, response => {
      let text = ''
      response.setEncoding('utf8').on('data', chunk => (text += chunk))
      response.on('error', reject).on('end', () => {
        if (response.statusCode === 200) resolve(JSON.parse(text))
        else reject(new Error(`${response.statusCode}: ${text}`))
      })
    })
      .on('error', reject)
      .end(JSON.stringify(body))
  })
}

/** Calls `ask` flat out on 16 connections. Resolves to how many times it did. */
export async function underLoad(ms, ask) {
  const connections = new Agent({ keepAlive: true })
  const until = performance.now() + ms
  let count = 0
  const keepAsking = async () => {
    while (performance.now() < until) await ask(count++, connections)
  }
  await Promise.all(Array.from({ length: 16 }, keepAsking)).finally(() => connections.destroy())
  return count
}

export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map(row => String(row[column] ?? '').length)))
  const pad = (cell, column) => String(cell)[column === 0 ? 'padEnd' : 'padStart'](widths[column])
  for (const row of rows) console.log(row.map(pad).join('  '))
}
