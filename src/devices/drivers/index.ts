import type { Driver } from '../driver.ts'

/** By the name that a profile writes after `driver:`. An agent loads only those that its profile uses. */
export const builtInDrivers: Readonly<Record<string, () => Promise<Driver>>> = {
  ads1115: async () => (await import('./ads1115.ts')).ads1115,
  bme280: async () => (await import('./bme280.ts')).bme280,
  ds18b20: async () => (await import('./ds18b20.ts')).ds18b20,
  'gpio-input': async () => (await import('./gpio-input.ts')).gpioInput,
  relay: async () => (await import('./relay.ts')).relay,
  system: async () => (await import('./system.ts')).system,
}
