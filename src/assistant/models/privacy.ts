import { BlockList, isIP } from 'node:net'
import type { ProviderConfig } from './config.ts'
import type { Message } from './model.ts'

const WITHHELD = 'Withheld: this is private to the device. The person can ask the device for it directly.'
const LOCAL_NAME = /^[^.]+$|\.(local|lan|internal|localhost|home\.arpa)$/

const localRanges = new BlockList()
localRanges.addSubnet('127.0.0.0', 8)
localRanges.addSubnet('10.0.0.0', 8)
localRanges.addSubnet('172.16.0.0', 12)
localRanges.addSubnet('192.168.0.0', 16)
localRanges.addSubnet('169.254.0.0', 16)
localRanges.addSubnet('fc00::', 7, 'ipv6')
localRanges.addAddress('::1', 'ipv6')

/** Whether a model may see private content: by default, only if it is surely on the owner's network. */
export function maySeePrivate({ provider, url, model, apiKey, sharePrivate }: ProviderConfig): boolean {
  if (sharePrivate !== undefined) return sharePrivate
  // A local Ollama passes its "cloud" models on, and a server that wants a key is rarely the owner's own.
  if (provider === 'yandexgpt' || apiKey !== undefined || /[-:]cloud$/.test(model ?? '')) return false
  if (url === undefined) return provider === 'ollama'
  const host = new URL(url).hostname.replace(/^\[|\]$/g, '')
  return isIP(host) ? localRanges.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4') : LOCAL_NAME.test(host)
}

/** Removes private content but keeps every turn, so that calls and results still pair up. */
export function withoutPrivate(messages: readonly Message[]): Message[] {
  return messages.map(message => {
    if (!message.private) return message
    if (message.role !== 'assistant') return { ...message, text: WITHHELD, private: false }
    const toolCalls = message.toolCalls.map(call => ({ ...call, arguments: {} }))
    return { role: 'assistant', text: toolCalls.length > 0 ? '' : WITHHELD, toolCalls }
  })
}
