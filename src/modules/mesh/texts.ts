import { defineTexts } from '../../base/messages.ts'

interface Named {
  name: string
}

interface Located {
  id: string
  urls: string[]
}

const en = {
  whichAgent: (p: Named) => `That fits several agents: ${p.name}. Say where you mean. Nothing was switched.`,
  unreachable: (p: Named) => `${p.name} cannot be reached. Nothing was switched there.`,
  cloned: (p: Named) =>
    `Two machines answer as ${p.name}, so it is sent no commands. Nothing was switched there.`,
  outcomeUnknown: (p: Named) =>
    `${p.name} did not reply, so I do not know whether it did this. I did not send it anywhere else. Check before you repeat it.`,
  turnedAway: (p: Named & { why: string }) => `${p.name} turned the request away: ${p.why}`,
  yes: 'yes',
  trust: (p: { id: string; role: string; fingerprint: string }) =>
    `Trust the ${p.role} ${p.id}, fingerprint ${p.fingerprint}.`,
  foundAt: (p: { urls: string[] }) => `It is at ${p.urls.join(' and ')}.`,
  caution: 'CAUTION: this id belongs to another identity. Approve only if you replaced its card.',
  copyRuns: (p: Located) =>
    `A copy of the card of ${p.id} is running (${p.urls.join(' and ')}). Peers send it no commands until that ends. On the copy, stop the agent, delete identity.json from its data folder, and change agent.id if the profile sets it.`,
  sameId: (p: Located) =>
    `Another machine in the mesh (${p.urls.join(' and ')}) is also called ${p.id}, and peers trust only the one they met first. Give each its own agent.id.`,
  notFound: (p: { id: string }) =>
    `No peer ${p.id} with this fingerprint has been found. List them with: hercules-edge peers`,
  notAnAddress: 'This is not an address. Write one such as http://shed.local:8421, with no password in it.',
  badNatsServer:
    'Write only a host and a port, as in nats://hub.local:4222. Credentials go in token, or user and password.',
  noServers: 'List at least one server, such as nats://hub.local:4222.',
  manyServers: 'List at most 16 servers.',
  manyPeers: 'List at most 100 peers.',
  notSetUp: (p: { name: string }) => `${p.name} is not set up. Add mesh.${p.name}, or remove this line.`,
  tokenOrUser: 'Give either token, or both user and password.',
}

const ru: typeof en = {
  whichAgent: p => `Подходит несколько агентов: ${p.name}. Уточните, где именно. Ничего не переключалось.`,
  unreachable: p => `Нет связи с агентом ${p.name}. Там ничего не переключалось.`,
  cloned: p =>
    `Как агент ${p.name} отвечают два устройства, поэтому команды ему не отправляются. Там ничего не переключалось.`,
  outcomeUnknown: p =>
    `Агент ${p.name} не ответил, поэтому неизвестно, выполнена ли команда. Другим она не отправлялась. Проверьте, прежде чем повторять.`,
  turnedAway: p => `Агент ${p.name} отклонил запрос: ${p.why}`,
  yes: 'да',
  trust: p => `Доверять ${p.role === 'hub' ? 'хабу' : 'агенту'} ${p.id} с отпечатком ${p.fingerprint}.`,
  foundAt: p => `Его адрес: ${p.urls.join(' и ')}.`,
  caution:
    'ВНИМАНИЕ: этот id принадлежит другому устройству. Подтверждайте, только если вы заменили его карту памяти.',
  copyRuns: p =>
    `В сети работает копия карты памяти агента ${p.id} (${p.urls.join(' и ')}). Пока она работает, другие агенты не отправляют ему команды. На копии остановите агента, удалите identity.json из папки данных и измените agent.id, если он задан в профиле.`,
  sameId: p =>
    `Другое устройство в сети (${p.urls.join(' и ')}) тоже называется ${p.id}, а агенты доверяют только тому, которое встретили первым. Задайте каждому свой agent.id.`,
  notFound: p =>
    `Агент или хаб ${p.id} с таким отпечатком не найден. Список выводит команда hercules-edge peers`,
  notAnAddress: 'Это не адрес. Напишите, например, http://shed.local:8421, без пароля.',
  badNatsServer:
    'Напишите только узел и порт, например nats://hub.local:4222. Данные для входа задают в token либо в user и password.',
  noServers: 'Укажите хотя бы один сервер, например nats://hub.local:4222.',
  manyServers: 'Укажите не больше 16 серверов.',
  manyPeers: 'Укажите не больше 100 соседей.',
  notSetUp: p => `${p.name} не настроен. Добавьте mesh.${p.name} или удалите эту строку.`,
  tokenOrUser: 'Задайте либо token, либо user вместе с password.',
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    mesh: typeof en
  }
}

export const texts = defineTexts('mesh', { en, ru })
