import type { ReplyChannel } from '../../../assistant/later-replies.ts'
import { codeOf, HerculesError, messageOf } from '../../../base/errors.ts'
import { addressOf, hostAndPort } from '../../../base/protocol/address.ts'
import { notDelivered } from '../../../base/protocol/delivery.ts'
import { AGENT_PORT, CALLBACK_PATH } from '../../../base/protocol/manifest.ts'
import { traceHeaders } from '../../../base/trace-id.ts'
import type { Mesh } from '../mesh.ts'
import type { Contact } from '../peers/contact.ts'

/** An answer refused with one of these codes will never be accepted, so it must not hold up the next. */
const REJECTIONS = ['BAD_REQUEST', 'TOO_LARGE', 'NOT_FOUND']

export function replyChannelToPeers(mesh: Mesh): ReplyChannel {
  const contactsOf = (callerId: string): Contact[] => {
    const [kind, id = ''] = callerId.split(':')
    return kind === 'peer' || kind === 'hub' ? mesh.contactsOf(id) : []
  }
  return {
    isRouteOf: (callerId, url) =>
      new URL(url).pathname === CALLBACK_PATH &&
      contactsOf(callerId).some(
        ({ address }) => hostAndPort(address) === hostAndPort(addressOf(url, AGENT_PORT)),
      ),
    async send(callerId, body, signal) {
      const contact = contactsOf(callerId).find(({ online }) => online)
      if (!contact) throw notDelivered('The peer is offline.')
      try {
        await contact.call({
          method: 'POST',
          path: CALLBACK_PATH,
          body,
          headers: traceHeaders(body.traceId),
          signal,
        })
      } catch (error) {
        throw REJECTIONS.includes(codeOf(error) ?? '')
          ? new HerculesError('REJECTED', messageOf(error))
          : error
      }
    },
  }
}
