import { defineTexts } from '../../base/messages.ts'

const en = {
  badBroker:
    'Write only a host and a port, as in mqtt://homeassistant.local:1883. Credentials go in user and password.',
  badPassword: 'Write a password of 1 to 1024 characters, on one line.',
  badPrefix: 'Write a prefix with no / at either end, and no $ at its start.',
  relativeCa: "Write the file's full path, such as /etc/hercules-edge/ca.pem.",
  noCertificate: (p: { path: string }) => `${p.path} holds no certificate. Name a PEM file.`,
  noBroker: 'This driver needs a broker. Add "mqtt: { url: mqtt://HOST }" to the profile.',
  noUser: 'A password needs a user. Add "user".',
  notEncrypted: 'With mqtt:// nothing is encrypted. Start the url with mqtts://.',
}

const ru: typeof en = {
  badBroker:
    'Напишите только узел и порт, например mqtt://homeassistant.local:1883. Данные для входа задают в user и password.',
  badPassword: 'Напишите пароль длиной от 1 до 1024 символов, в одну строку.',
  badPrefix: 'Напишите префикс без / по краям и без $ в начале.',
  relativeCa: 'Напишите полный путь к файлу, например /etc/hercules-edge/ca.pem.',
  noCertificate: p => `В ${p.path} нет сертификата. Укажите файл PEM.`,
  noBroker: 'Этому драйверу нужен брокер. Добавьте в профиль «mqtt: { url: mqtt://УЗЕЛ }».',
  noUser: 'К паролю нужен пользователь. Добавьте «user».',
  notEncrypted: 'С mqtt:// ничего не шифруется. Начните url с mqtts://.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    mqttConfig: typeof en
  }
}

export const texts = defineTexts('mqttConfig', { en, ru })
