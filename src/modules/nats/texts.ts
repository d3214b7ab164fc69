import { defineTexts } from '../../base/messages.ts'

const en = {
  refused: (p: { server: string; why: string; prefix: string }) =>
    `The NATS server ${p.server} keeps this agent from its peers (${p.why}). Let this login publish and subscribe to ${p.prefix}.> there.`,
}

const ru: typeof en = {
  refused: p =>
    `Сервер NATS ${p.server} не пускает этого агента к другим (${p.why}). Разрешите на сервере этой учётной записи публикацию и подписку на ${p.prefix}.>`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    nats: typeof en
  }
}

export const texts = defineTexts('nats', { en, ru })
