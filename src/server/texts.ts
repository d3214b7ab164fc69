import { defineTexts } from '../base/messages.ts'

const en = {
  noRoute: 'There is no such route. GET /openapi.json lists them.',
  tooLarge: (p: { bytes: number }) => `The body is over ${p.bytes} bytes. Send less.`,
  internal: 'Something went wrong inside. The log has the details.',
  foreignName: (p: { name: string }) =>
    `A browser may not use the name ${p.name} here. If it is yours, add it to dashboard.hosts in the profile. Or use the IP address.`,
  foreignPage:
    'A page of another site may not call this server. If it is your own HTTPS proxy, add its name to dashboard.hosts in the profile.',
}

const ru: typeof en = {
  noRoute: 'Такого адреса нет. Их список даёт GET /openapi.json.',
  tooLarge: p => `Тело запроса больше ${p.bytes} байт. Отправьте меньше.`,
  internal: 'Внутренняя ошибка. Подробности есть в журнале.',
  foreignName: p =>
    `Браузеру нельзя обращаться сюда по имени ${p.name}. Если оно ваше, добавьте его в dashboard.hosts в профиле. Или откройте по IP-адресу.`,
  foreignPage:
    'Странице другого сайта нельзя обращаться к этому серверу. Если это ваш HTTPS-прокси, добавьте его имя в dashboard.hosts в профиле.',
}

declare module '../base/messages.ts' {
  interface Catalogue {
    server: typeof en
  }
}

export const texts = defineTexts('server', { en, ru })
