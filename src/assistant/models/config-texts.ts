import { defineTexts } from '../../base/messages.ts'

const en = {
  otherProvider: (p: { owner: string; name: string }) =>
    `Only the ${p.owner} provider takes ${p.name}. Remove it.`,
  listedName: 'the name that the server lists at /v1/models',
  badFolder: 'This is not a folder id. Copy the id, such as b1g…, from the Yandex Cloud console.',
  badModel: 'This is not a model. Write a name, such as yandexgpt, or gpt://FOLDER/MODEL.',
  otherFolder: 'The folder in this URI is not folderId. Remove folderId, or write only the model name.',
  missing: (p: { name: string; fix: string }) => `This provider needs ${p.name}. Add ${p.fix}.`,
  halfSet: (p: { set: string; unset: string }) =>
    `${p.set} is set but ${p.unset} is not. Set both to use YandexGPT, or neither.`,
  badFolderVariable:
    'YANDEX_FOLDER_ID is not a folder id. Copy the id, such as b1g…, from the Yandex Cloud console.',
  badOllamaHost: 'OLLAMA_HOST is not an address. Write a host, host:port or http://host:port.',
  badKey: (p: { name: string }) => `${p.name} has a space or a non-Latin letter. Copy the key again.`,
}

const ru: typeof en = {
  otherProvider: p => `${p.name} есть только у провайдера ${p.owner}. Удалите этот ключ.`,
  listedName: 'имя, которое сервер показывает в /v1/models',
  badFolder: 'Это не идентификатор каталога. Скопируйте его (он похож на b1g…) из консоли Yandex Cloud.',
  badModel: 'Это не модель. Напишите имя, например yandexgpt, или gpt://КАТАЛОГ/МОДЕЛЬ.',
  otherFolder:
    'Каталог в этом адресе не совпадает с folderId. Удалите folderId или напишите только имя модели.',
  missing: p => `Этому провайдеру нужен ключ ${p.name}. Добавьте ${p.fix}.`,
  halfSet: p =>
    `${p.set} задана, а ${p.unset} нет. Чтобы пользоваться YandexGPT, задайте обе, иначе — ни одной.`,
  badFolderVariable:
    'В YANDEX_FOLDER_ID не идентификатор каталога. Скопируйте его (он похож на b1g…) из консоли Yandex Cloud.',
  badOllamaHost: 'В OLLAMA_HOST не адрес. Напишите узел, узел:порт или http://узел:порт.',
  badKey: p => `В ${p.name} есть пробел или нелатинская буква. Скопируйте ключ заново.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    llmConfig: typeof en
  }
}

export const texts = defineTexts('llmConfig', { en, ru })
