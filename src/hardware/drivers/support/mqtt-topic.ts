import { type Field, scalar } from '../../../base/profile/fields.ts'
import { HerculesError } from '../../../base/errors.ts'
import { texts } from '../texts.ts'

/** One exact topic. A broker drops the whole connection over a wildcard or a control character in the wrong place. */
export function mqttTopic(): Field<string> {
  return scalar('a topic', value => {
    if (/^[^+#\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]{1,200}$/u.test(value) && !value.startsWith('$share/'))
      return value
    throw new HerculesError('BAD_TOPIC', texts.badTopic)
  })
}
