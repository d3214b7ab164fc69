/**
 * Writes the one kind of X.509 certificate that the mesh uses: self-signed, P-256, valid for ever.
 * Node reads certificates but cannot make one, and a library for it would cost more memory than the mesh.
 */
import { createPublicKey, sign } from 'node:crypto'

const [INTEGER, BIT_STRING, OID, UTF8, UTC_TIME, GENERALIZED_TIME, SEQUENCE, SET] = [
  2, 3, 6, 12, 23, 24, 0x30, 0x31,
]
const ECDSA_WITH_SHA256 = '2a8648ce3d040302'
const NAME_OIDS = { CN: '550403', O: '55040a', OU: '55040b' }

export type Subject = Readonly<Partial<Record<keyof typeof NAME_OIDS, string>>>

function der(tag: number, ...parts: readonly Buffer[]): Buffer {
  const body = Buffer.concat(parts)
  const size = body.length
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff]
  return Buffer.concat([Buffer.from([tag, ...length]), body])
}

const oid = (hex: string): Buffer => der(OID, Buffer.from(hex, 'hex'))

/** `serial` is hexadecimal, and starts with a digit from 1 to 7 so that it is a positive integer. */
export function selfSigned(privateKey: string, subject: Subject, serial: string): string {
  const fields = (Object.keys(NAME_OIDS) as (keyof Subject)[]).flatMap(key => {
    const value = subject[key]
    return value === undefined
      ? []
      : [der(SET, der(SEQUENCE, oid(NAME_OIDS[key]), der(UTF8, Buffer.from(value))))]
  })
  const name = der(SEQUENCE, ...fields)
  const algorithm = der(SEQUENCE, oid(ECDSA_WITH_SHA256))
  const always = der(
    SEQUENCE,
    der(UTC_TIME, Buffer.from('700101000000Z')),
    der(GENERALIZED_TIME, Buffer.from('99991231235959Z')),
  )
  const publicKey = createPublicKey(privateKey).export({ type: 'spki', format: 'der' })
  const body = der(
    SEQUENCE,
    der(INTEGER, Buffer.from(serial, 'hex')),
    algorithm,
    name,
    always,
    name,
    publicKey,
  )
  const signature = der(BIT_STRING, Buffer.from([0]), sign('sha256', body, privateKey))
  const lines = der(SEQUENCE, body, algorithm, signature)
    .toString('base64')
    .replace(/.{1,64}/g, '$&\n')
  return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`
}
