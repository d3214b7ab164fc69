/** What Sensirion's I²C chips have in common: big-endian words, each followed by a checksum. */
import type { I2cDevice } from '../../board/board.ts'
import type { Text } from '../../../base/messages.ts'
import { texts } from '../texts.ts'
import { badReading } from './values.ts'

export function withChecksum(word: number): number[] {
  return [word >> 8, word & 0xff, checksum(word)]
}

export async function readWords(chip: I2cDevice, count: number, place: Text): Promise<number[]> {
  const bytes = await chip.read(count * 3)
  return Array.from({ length: count }, (_, index) => {
    const word = bytes.readUInt16BE(index * 3)
    if (bytes[index * 3 + 2] === checksum(word)) return word
    throw badReading(texts.chipGarbled({ place }))
  })
}

/** A word as a share of its full scale. */
export const share = (word: number): number => word / 0xffff

export const celsius = (word: number): number => -45 + 175 * share(word)

function checksum(word: number): number {
  let crc = 0xff
  for (const byte of [word >> 8, word & 0xff]) {
    crc ^= byte
    for (let bit = 0; bit < 8; bit++) crc = ((crc << 1) ^ (crc & 0x80 ? 0x31 : 0)) & 0xff
  }
  return crc
}
