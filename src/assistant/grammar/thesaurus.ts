/** Built-in words for what devices are and measure. Each entry is one term and its synonyms, as dictionary forms. */
import type { OutputKind, Quantity } from '../../base/profile/profile.ts'

export const KIND_WORDS: Readonly<Record<OutputKind, string>> = {
  pump: 'pump, насос, насосик, помпа, мотопомпа',
  valve:
    'valve, tap, faucet, spigot, stopcock, solenoid, solenoid valve, клапан, клапанчик, электроклапан, кран, краник, вентиль, задвижка',
  fan: `fan, ventilator, ventilation, blower, extractor, exhaust,
    вентилятор, вентиляторчик, вентик, вентиляция, вытяжка, обдув, проветривание`,
  heater: `heater, heating, heat, radiator, space heater,
    обогреватель, обогревательчик, калорифер, конвектор, радиатор, обогрев, нагреватель, нагрев, подогрев, отопление, отопитель, печка, грелка, обогревалка, тэн`,
  cooler: 'cooler, cooling, chiller, охладитель, охлаждение',
  light: `light, lamp, lighting, bulb, light bulb, lightbulb,
    свет, лампа, лампочка, лампушка, светильник, освещение, подсветка, досветка`,
  humidifier: 'humidifier, mister, fogger, увлажнитель, увлажнитель воздуха, увлажнение, туманообразователь',
  alarm: 'sounder, оповещатель',
  switch: 'relay, output, реле, выключатель',
}

/** Other things that an output may be named after. */
export const APPLIANCE_WORDS = {
  watering: 'watering, irrigation, sprinkler, полив, поливка, поливалка, автополив, орошение, поливочный',
  fridge: 'fridge, refrigerator, холодильник',
  freezer: 'freezer, морозильник, морозилка, морозильная камера',
  compressor: 'compressor, компрессор',
  conditioner: 'air conditioner, air conditioning, aircon, ac, кондиционер, кондей',
  router: 'router, роутер, маршрутизатор',
  modem: 'modem, модем',
  server: 'server, сервер',
  printer: 'printer, принтер',
  boiler: 'boiler, бойлер, котел',
  purifier: 'purifier, air purifier, очиститель, очиститель воздуха',
  dehumidifier: 'dehumidifier, осушитель',
  socket: 'socket, outlet, plug, розетка',
  siren: 'siren, buzzer, сирена, зуммер',
  vent: 'vent, hatch, damper, форточка, фрамуга, заслонка, люк',
  window: 'window, окно, окошко',
  growlight: 'growlight, фитолампа, фитосвет, фитосветильник',
} as const

export const QUANTITY_WORDS: Readonly<Record<Quantity, string>> = {
  temperature: 'temperature, temp, thermometer, температура, температурка, темпа, темп, термометр, градусник',
  humidity: 'humidity, relative humidity, rh, hygrometer, влажность, относительная влажность, гигрометр',
  pressure: 'pressure, barometer, давление, барометр',
  moisture: 'moisture, moisture content, wetness, dryness, dampness, влага, увлажненность',
  co2: 'co2, carbon dioxide, со2, углекислый газ, углекислота, диоксид углерода',
  illuminance: 'illuminance, illumination, brightness, lux, light level, освещенность, яркость, люкс',
  pm1: 'pm1, pm1.0',
  pm25: 'pm2.5, pm25, pm2,5, fine dust, мелкая пыль',
  pm10: 'pm10, coarse dust, крупная пыль',
  voltage: 'voltage, volt, напряжение, вольт, вольтаж',
  current: 'current, amperage, amp, ток, сила тока, ампер',
  power: 'power, wattage, watt, мощность, ватт',
  energy: 'energy, kwh, энергия, электроэнергия, счетчик',
  frequency: 'frequency, частота',
  'power-factor': 'power factor, коэффициент мощности, косинус фи',
  level: 'level, уровень',
  weight: 'weight, mass, вес, масса',
  latency: 'latency, ping, ping time, задержка, пинг',
  memory: 'memory, ram, память, оперативная память, оперативка, озу',
  disk: 'disk, disk space, storage, sd card, диск, место на диске, карта памяти',
  undervoltage: 'undervoltage, under-voltage, low voltage, просадка напряжения, пониженное напряжение',
  reachable: 'reachability, connectivity, connection, доступность, связь, соединение',
  contact: 'contact, reed switch, контакт, геркон',
  state: 'input, вход',
  other: 'measurement, измерение',
}

/** The substances in which a quantity may be measured, such as air or soil. */
export const MEDIUM_WORDS = {
  air: 'air, ambient, atmosphere, atmospheric, barometric, воздух, атмосферный',
  soil: 'soil, ground, earth, dirt, compost, почва, земля, земелька, землица, грунт, субстрат',
  water: 'water, вода, водичка, водица, водяной',
  tank: 'tank, barrel, reservoir, бак, бочка, резервуар',
  outside: 'outside, outdoor, улица, уличный, наружный, снаружи',
  cpu: 'cpu, processor, процессор, проц',
} as const

/** Things with a climate of their own, besides the kinds of output and the appliances. */
export const VESSEL_WORDS = {
  incubator: 'incubator, инкубатор',
  aquarium: 'aquarium, аквариум',
  terrarium: 'terrarium, террариум',
  hive: 'hive, beehive, улей',
  oven: 'oven, духовка',
  pipe: 'pipe, труба',
  battery: 'battery, аккумулятор',
  vaccine: 'vaccine, вакцина',
} as const

export const PLACE_WORDS = {
  greenhouse:
    'greenhouse, glasshouse, hothouse, green house, polytunnel, теплица, тепличка, парник, парничок, оранжерея, тепличный',
  house: 'house, home, дом, домашний',
  room: 'room, комната, помещение, комнатный',
  closet: 'closet, cabinet, rack, шкаф, стойка',
  workshop: 'workshop, мастерская',
  garage: 'garage, гараж',
  shed: 'shed, сарай',
  kitchen: 'kitchen, кухня, кухонный',
  bedroom: 'bedroom, спальня',
  cellar: 'cellar, basement, подвал, погреб',
  garden: 'garden, сад, огород, садовый',
  office: 'office, офис',
  pharmacy: 'pharmacy, аптека, аптечный',
} as const

/** Things that are watered. An output may be named after one. */
export const CROP_WORDS = {
  plant: 'plant, растение',
  seedling: 'seedling, рассада',
  flower: 'flower, цветы, цветок, цветочки',
  tomato: 'tomato, помидор, помидорка, помидорчик, томат',
  cucumber: 'cucumber, огурец, огурчик',
  pepper: 'pepper, перец, перчик',
  herb: 'herb, зелень',
  lettuce: 'lettuce, салат',
  strawberry: 'strawberry, клубника',
  vegetable: 'vegetable, veg, veggies, овощи',
  lawn: 'lawn, газон',
  bed: 'bed, pot, грядка, горшок',
} as const

/** These tell one place from another, and are enough to name it: "the north pump". */
export const SIDE_WORDS = {
  north: 'north, northern, северный',
  south: 'south, southern, южный',
  east: 'east, eastern, восточный',
  west: 'west, western, западный',
} as const

const OTHER_WORDS = {
  door: 'door, дверь, дверца, дверка',
  motion: 'motion, movement, движение',
  leak: 'leak, протечка',
  dust: 'dust, particulate, particle, pm, пыль, запыленность, частица',
  quality: 'quality, качество',
  weather: 'climate, климат, микроклимат',
  internet: 'internet, network, интернет, инет',
  mains: 'mains, electricity, сеть, электричество',
  usage: 'usage, use, consumption, draw, load, потребление, расход, нагрузка, загрузка, использование',
  sensor: 'sensor, gauge, meter, reading, readout, value, датчик, сенсор, показание, показатель, значение',
  probe: 'probe, зонд, щуп',
  grow: 'grow, growing, фито',
} as const

export const SYNONYMS: readonly Readonly<Record<string, string>>[] = [
  KIND_WORDS,
  APPLIANCE_WORDS,
  QUANTITY_WORDS,
  MEDIUM_WORDS,
  VESSEL_WORDS,
  PLACE_WORDS,
  CROP_WORDS,
  SIDE_WORDS,
  OTHER_WORDS,
]

/** A channel with the term on the left also answers to those on the right, although its owner never wrote them. */
export const IMPLIED_TERMS: Readonly<Record<string, readonly string[]>> = {
  water: ['tank'],
  humidity: ['moisture'],
  moisture: ['soil', 'bed', 'humidity'],
  co2: ['quality'],
  illuminance: ['light'],
  pm1: ['dust', 'quality'],
  pm25: ['dust', 'quality'],
  pm10: ['dust', 'quality'],
  voltage: ['mains'],
  current: ['mains', 'usage'],
  power: ['mains', 'usage'],
  energy: ['mains', 'usage'],
  frequency: ['mains'],
  latency: ['internet'],
  reachable: ['internet'],
  memory: ['usage'],
  disk: ['usage'],
}

/** These quantities are taken to describe the room's air, unless the channel's name says otherwise. */
export const AIR_QUANTITIES: readonly Quantity[] = [
  'temperature',
  'humidity',
  'pressure',
  'co2',
  'pm1',
  'pm25',
  'pm10',
]

/** Words that join the parts of a name: "temperature of the water", "свет на кухне". */
export const LINK_WORDS = "the, of, in, inside, from, for, 's, в, во, на, у, для, с, внутри"

/** After a linking word these state a time, not a name: "the light in the morning". */
export const TIME_WORDS = `morning, afternoon, evening, night, day, week, weekend, winter, summer, hour, minute,
  утро, день, вечер, ночь, неделя, зима, лето, час, минута`
