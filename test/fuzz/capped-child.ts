import { FORMATS, refusalOf } from './formats.ts'
import { readLine } from './serial-line.ts'

process.on('message', async ({ format, input }) => {
  const before = process.cpuUsage()
  const read = FORMATS[format]?.read ?? (stream => readLine(format, stream))
  const outcome = await refusalOf(read, input).then(
    refusal => (refusal === undefined ? 'taken' : `refused: ${refusal.slice(0, 400)}`),
    error => `threw ${String(error.stack).slice(0, 600)}`,
  )
  const { user, system } = process.cpuUsage(before)
  process.send({ outcome, cpuMs: Math.round((user + system) / 1000) })
})
process.send({})
