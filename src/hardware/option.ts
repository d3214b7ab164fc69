import {
  choice,
  duration,
  flag,
  gpio,
  integer,
  list,
  number,
  optional,
  secret,
  text,
  url,
} from '../base/profile/fields.ts'

/** The kinds of option that a driver can declare. Each reads a profile's value as people type it. */
export const option = { choice, duration, flag, gpio, integer, list, number, optional, secret, text, url }
