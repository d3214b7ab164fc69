/** Text as an older editor saves it, in an encoding of one byte a letter. */
export function encode(text, encoding = 'windows-1251') {
  const alphabet = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte))
  return Buffer.from(Array.from(text, letter => alphabet.indexOf(letter)))
}
