import assert from 'node:assert/strict'
import { Bench, bytes } from '../hardware/drivers/bench.ts'

export const FRAMES = {
  'mh-z19': bytes('ff 86 02 60 47 00 00 00 d1'),
  pms5003: bytes('424d 001c 0005 0008 0009 0005 0008 0009 0384 00fa 0028 0004 0001 0000 9700 031c'),
  'pzem-004t': bytes('01 04 14 0898 03e8 0000 0898 0000 0000 0000 01f4 0064 0000 63ce'),
}

/** What a part's driver reads from `stream`, which comes in pieces of `size` bytes. */
export async function readLine(part: string, stream: Buffer, size = 64) {
  const bench = new Bench()
  const sensor = await bench.open(part, part === 'pzem-004t' ? {} : { warmUp: '0s' })
  const outcome = sensor.read().catch(error => error)
  await bench.clock.advance(0)
  for (let at = 0; at < stream.length; at += size)
    bench.board.sendSerial('/dev/serial0', stream.subarray(at, at + size))
  await bench.clock.advance('5s')
  const values = await outcome
  if (values instanceof Error) throw values
  assert(Object.values(values).every(Number.isFinite))
  return values
}
