/** What must not be shown, beyond the fields that are declared secret. */

export const MASK = '***'

export function isSecretName(variable: string): boolean {
  return /token|secret|passw|credential|(key|hook)(_|\d|$)|(^|_)(pass|pwd|auth)(_|\d|$)/i.test(variable)
}

/** Hides the parts of any address in `text` that can carry a key: user, query values, long path segments. */
export function maskAddresses(text: string): string {
  return text.replace(/(?<=[a-z]:\/\/)[^\s"]+/gi, address =>
    address
      .replace(/^([^:@]*:)?.*@/, `$1${MASK}@`)
      .replace(/(?<=[?&][^=&]{1,100}=)[^&]+/g, MASK)
      .replace(/(?<=\/)[\w:-]{20,}/g, MASK),
  )
}
