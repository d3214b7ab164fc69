/** Calls libc, as Node has no Unix datagram sockets and systemd-notify would dominate an idle agent's CPU. */
import koffi from 'koffi'

const AF_UNIX = 1
const SOCK_DGRAM = 2
const SOCK_NONBLOCK = 0o4000
const SOCK_CLOEXEC = 0o2000000

/** A message that cannot be sent is dropped: systemd deals with silence, and the guard must not wait. */
export function notifier(path: string): (message: string) => void {
  const libc = koffi.load(null)
  const socket = libc.func('int socket(int domain, int type, int protocol)')
  const sendTo = libc.func(
    'long sendto(int fd, const void *data, size_t size, int flags, const void *to, unsigned int toSize)',
  )
  const fd: unknown = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)
  // A sockaddr_un. An @ stands for the zero byte that starts an abstract name.
  const address = Buffer.concat([
    Buffer.from(Uint16Array.of(AF_UNIX).buffer),
    Buffer.from(path.replace(/^@/, '\0')),
  ])
  return message => {
    const data = Buffer.from(message)
    sendTo(fd, data, data.length, 0, address, address.length)
  }
}
