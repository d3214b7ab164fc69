import type { Driver } from '../driver.ts'

/** The drivers by the name that a profile writes after `driver:`. Each is loaded only if it is used. */
export const builtInDrivers: Readonly<Record<string, () => Promise<Driver>>> = {
  ads1115: async () => (await import('./ads1115.ts')).ads1115,
  bh1750: async () => (await import('./bh1750.ts')).bh1750,
  bme280: async () => (await import('./bme280.ts')).bme280,
  dht22: async () => (await import('./dht22.ts')).dht22,
  ds18b20: async () => (await import('./ds18b20.ts')).ds18b20,
  'gpio-input': async () => (await import('./gpio-input.ts')).gpioInput,
  hwmon: async () => (await import('./hwmon.ts')).hwmon,
  iio: async () => (await import('./iio.ts')).iio,
  'mh-z19': async () => (await import('./mh-z19.ts')).mhZ19,
  mqtt: async () => (await import('./mqtt.ts')).mqtt,
  ping: async () => (await import('./ping.ts')).ping,
  pms5003: async () => (await import('./pms5003.ts')).pms5003,
  pwm: async () => (await import('./pwm.ts')).pwm,
  'pzem-004t': async () => (await import('./pzem-004t.ts')).pzem004t,
  relay: async () => (await import('./relay.ts')).relay,
  scd4x: async () => (await import('./scd4x.ts')).scd4x,
  sht3x: async () => (await import('./sht.ts')).sht3x,
  sht4x: async () => (await import('./sht.ts')).sht4x,
  system: async () => (await import('./system.ts')).system,
}
