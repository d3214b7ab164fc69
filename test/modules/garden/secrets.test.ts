import t from 'tap'
import { secretsIn, secretsInJson } from '../../../src/modules/garden/agent/secrets.ts'

const OWN = 'correcthorsebattery'
const isOwn = text => text.includes(OWN)
/** Made here, so that no scanner takes this file for a leak. */
const RANDOM = Buffer.from('made up for this test, and no key').toString('base64url')

t.test('secrets are found, placed, and not repeated', async t => {
  const secrets = [
    'password: hunter2',
    'The Wi-Fi password is sunflower.',
    '**Password:** `tomato`',
    'WIFI_PASSWORD=tomato',
    'use the password t0mato!',
    'the password for the shed is tomato',
    'Пароль от роутера: подсолнух',
    'пароль — qwerty',
    'pass\u200bword: hunter2',
    'api_key = "abcdefghijklmnop"',
    'the token is 9f8e7d6c5b',
    'the door code is 4711',
    'mqtt://pi:raspberry@broker.local',
    ['-----BEGIN', 'OPENSSH PRIVATE KEY-----'].join(' '),
    `Authorization: Bearer ${RANDOM}`,
    ...['AQVN', 'sk-', 'ghp_', 'hk_', '123456789:'].map(prefix => prefix + RANDOM),
    `AKIA${'EXAMPLE1'.repeat(2)}`,
    RANDOM,
    'a3f1'.repeat(8),
    '4111 1111 1111 1111',
    `try ${OWN}`,
  ]
  for (const secret of secrets) {
    const [place, ...more] = secretsIn(`A first line.\r\n${secret}`, isOwn)
    t.match(
      [place, more.length],
      [/^line 2(, column \d+ looks like an? [a-zPIN ]+| holds one of this machine's keys)$/, 0],
      secret,
    )
  }
  t.match(secretsIn('correcthorse\nbattery', isOwn), [/split/])
  t.strictSame(secretsInJson({ files: { skill: 'ok\n  password: hunter2' } }, isOwn), [
    'in files.skill, line 2, column 3 looks like a password',
  ])
})

t.test('ordinary advice is not taken for one', async t => {
  const advice = [
    'The key is to water early. The secret is consistency.',
    'The password is stored in the profile. Change the default password first.',
    'apiKey: "${YANDEX_API_KEY}", password: <yours>',
    'Пароль не нужен. Секрет: поливайте утром.',
    'Probe 28-0316a2797cff on pin 17, address 0x76, reads 85000 after a reset.',
    'See https://example.org/docs/raspberry-pi-4-model-b-2019-gpio-header#section-2',
    'greenhouse_north_soil_moisture_2027 and getDailyDigestForAgent2027',
    'Request 123e4567-e89b-12d3-a456-426614174000 at 2027-01-04T09:00:00Z',
    'Readings: 2001 2002 2003 2004 2005, or 3.1415926535897932',
    'A risk-based-approach-to-watering, DS18B20/BME280/ADS1115/SCD41/BH1750',
    '------------------------------------------',
  ]
  for (const text of advice) t.strictSame(secretsIn(text, isOwn), [], text)
})
