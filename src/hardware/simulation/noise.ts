/** Noise from −1 to 1 that depends only on the seed, the name and the step, never on how often it is read. */
export function seededNoise(seed: number, name: string): (step: number) => number {
  const key = Buffer.from(name).reduce((hash, byte) => scramble(hash ^ byte), scramble(seed))
  return step => scramble(key ^ scramble(step)) / 2 ** 31
}

/** MurmurHash3's finaliser: neighbouring integers give unrelated ones. */
function scramble(integer: number): number {
  const first = Math.imul(integer ^ (integer >>> 16), 0x85ebca6b)
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35)
  return second ^ (second >>> 16)
}
