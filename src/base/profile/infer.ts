/** Infers what a device is from what its owner calls it. The profile can always say so outright. */
import { fold } from '../language.ts'
import { stem } from '../stem.ts'
import type { OutputKind, Quantity } from './profile.ts'

type Vocabulary<Meaning extends string> = Partial<Record<Meaning, string>>

/** Earlier kinds win within a name: a "pump valve" is a valve, and a "fridge alarm" is an alarm. */
const KIND_WORDS: Vocabulary<OutputKind> = {
  alarm: 'buzzer siren alarm beeper horn sounder зуммер сирена сигнализация пищалка ревун',
  valve: 'valve tap faucet solenoid клапан электроклапан кран вентиль задвижка заслонка',
  heater: 'heater boiler radiator обогреватель нагреватель тэн котел бойлер радиатор тепловентилятор',
  fan: 'fan ventilation ventilator extractor exhaust blower вентилятор вентиляция вытяжка обдув кулер',
  humidifier: 'humidifier mister fogger увлажнитель туманообразователь',
  light:
    'light lamp led bulb свет лампа лампочка светильник фитолампа подсветка досветка освещение прожектор',
  cooler:
    'cooler fridge refrigerator freezer chiller conditioner холодильник морозильник охладитель кондиционер',
  pump: 'pump sprinkler irrigation насос помпа полив орошение',
}

/** These name a job rather than a thing, so they count only when no thing is named. */
const JOB_WORDS: Vocabulary<OutputKind> = {
  heater: 'heating обогрев подогрев нагрев отопление',
  cooler: 'cooling охлаждение',
}

/** Earlier ones win here too: влажность почвы is moisture, though влажность alone is humidity. */
const QUANTITY_WORDS: Vocabulary<Quantity> = {
  temperature: 'temperature temp thermometer температура термометр',
  moisture: 'moisture soil почва грунт земля',
  humidity: 'humidity влажность',
  pressure: 'pressure давление',
  co2: 'co2 углекислый',
  pm25: 'pm25 pm2.5',
  pm10: 'pm10',
  pm1: 'pm1',
  illuminance: 'light brightness illuminance свет освещенность яркость',
  level: 'level depth tank barrel уровень глубина бак бочка',
  weight: 'weight scale вес масса',
  voltage: 'voltage напряжение',
  current: 'current ток',
  power: 'power мощность',
}

/** A unit with several meanings leaves the choice to the names. */
const UNITS: readonly (readonly [RegExp, readonly Quantity[]])[] = [
  [/^(°? ?[cfс]|k|celsius|fahrenheit)$/, ['temperature']],
  [/^%$/, ['moisture', 'humidity', 'illuminance', 'level']],
  [/^(% ?rh|rh)$/, ['humidity']],
  [/^([hkm]?pa|m?bar|psi|atm|mm ?hg|[гкм]?па|бар|атм|мм рт.*)$/, ['pressure']],
  [/^(lx|lux|лк|люкс)$/, ['illuminance']],
  [/^(m?v|м?в)$/, ['voltage']],
  [/^(m?a|м?а)$/, ['current']],
  [/^(k?w|к?вт)$/, ['power']],
  [/^(k?wh|к?вт.?ч)$/, ['energy']],
  [/^(hz|гц)$/, ['frequency']],
  [/^(k?g|lbs?|к?г)$/, ['weight']],
  [/^([cm]?m|l|[см]?м|л)$/, ['level']],
  [/^(ph|рн)$/, ['other']],
]

function stemsOf(text: string): string[] {
  const words = fold(text).match(/pm2\.5|pm\d+|co2|\p{L}+/gu) ?? []
  return words.map(stem)
}

/** Finds a meaning in the names. The first name that has a known word decides. */
function meaningOf<Meaning extends string>(
  names: readonly string[],
  vocabulary: Vocabulary<Meaning>,
  allowed: readonly Meaning[] = Object.keys(vocabulary) as Meaning[],
): Meaning | undefined {
  for (const stems of names.map(stemsOf)) {
    const found = allowed.find(meaning =>
      stemsOf(vocabulary[meaning] ?? '').some(word => stems.includes(word)),
    )
    if (found) return found
  }
  return undefined
}

export function inferKind(names: readonly string[]): OutputKind {
  return meaningOf(names, KIND_WORDS) ?? meaningOf(names, JOB_WORDS) ?? 'switch'
}

/** What a channel measures once the profile has given it another unit than the driver's. */
export function inferQuantity(unit: string, names: readonly string[], fromDriver: Quantity): Quantity {
  const candidates = UNITS.find(([spelling]) => spelling.test(fold(unit)))?.[1]
  if (candidates?.includes(fromDriver)) return fromDriver
  if (candidates?.length === 1) return candidates[0] ?? 'other'
  // A converter's volts can stand for anything, but any other part still measures the same quantity.
  const otherwise = candidates || fromDriver === 'voltage' ? 'other' : fromDriver
  return meaningOf(names, QUANTITY_WORDS, candidates) ?? otherwise
}
