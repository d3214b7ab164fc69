import { defineTexts } from '../../base/messages.ts'

const en = {
  oldCertificate: 'HTTPS goes on with the certificate that it had.',
  noHttps: 'HTTPS is not working.',
}

const ru: typeof en = {
  oldCertificate: 'HTTPS продолжает работать с прежним сертификатом.',
  noHttps: 'HTTPS не работает.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    dashboard: typeof en
  }
}

export const texts = defineTexts('dashboard', { en, ru })
