// The floor: the same job with nothing but node:http. No key, no log, no history.
import { createServer } from 'node:http'

const state = { temperature: 24, soil: 41, fan: false }

setInterval(() => {
  state.temperature = Math.round(240 + 60 * Math.sin(Date.now() / 5000)) / 10
  state.fan = state.temperature > (state.fan ? 26 : 28)
}, 1000)

createServer((request, response) => {
  let body = ''
  request.on('data', chunk => (body += chunk))
  request.on('end', () => {
    const { requestId, payload } = JSON.parse(body)
    const value = /soil/i.test(payload.message) ? state.soil : state.temperature
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ requestId, status: 'ok', mode: 'skill', result: { value } }))
  })
}).listen(Number(process.argv[2]), '127.0.0.1')
