import { defineTexts } from '../../base/messages.ts'

const en = {
  oldCertificate: 'HTTPS goes on with the certificate that it had.',
  noHttps: 'HTTPS is not working.',
  noCertificate: (p: { path: string }) => `${p.path} holds no certificate. Give one as PEM.`,
  noKey: (p: { path: string }) => `${p.path} holds no private key. Give one as PEM, with no passphrase.`,
  otherKey: (p: { key: string; cert: string }) =>
    `${p.key} is not the key of ${p.cert}. Give the key that the certificate was made for.`,
  unreadable: (p: { path: string; which: string; code: string }) =>
    `Cannot read ${p.path} (${p.code}). Check dashboard.tls.${p.which}, and that this service may read the file.`,
  notPem: (p: { path: string; which: string }) =>
    `${p.path} is not a PEM file. Check dashboard.tls.${p.which}.`,
  cannotListen: (p: { address: string; code: string }) =>
    `Cannot listen on ${p.address} (${p.code}). Choose another dashboard.tls.port.`,
  endNotSaved: 'The session is ended for now, but that could not be saved. Free some space before a restart.',
  notOwnersKey: "Only the owner's key signs in.",
}

const ru: typeof en = {
  oldCertificate: 'HTTPS продолжает работать с прежним сертификатом.',
  noHttps: 'HTTPS не работает.',
  noCertificate: p => `В ${p.path} нет сертификата. Нужен файл PEM.`,
  noKey: p => `В ${p.path} нет закрытого ключа. Нужен файл PEM без пароля.`,
  otherKey: p => `Ключ ${p.key} не подходит к ${p.cert}. Укажите ключ, для которого выпущен сертификат.`,
  unreadable: p =>
    `Файл ${p.path} не читается (${p.code}). Проверьте dashboard.tls.${p.which} и права службы на этот файл.`,
  notPem: p => `${p.path} — не файл PEM. Проверьте dashboard.tls.${p.which}.`,
  cannotListen: p => `Не удалось открыть порт ${p.address} (${p.code}). Выберите другой dashboard.tls.port.`,
  endNotSaved: 'Сеанс завершён, но сохранить это не удалось. Освободите место до перезапуска.',
  notOwnersKey: 'Войти можно только с ключом владельца.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    dashboard: typeof en
  }
}

export const texts = defineTexts('dashboard', { en, ru })
