declare module 'epoll' {
  interface Poller {
    add(fd: number, events: number): Poller
    remove(fd: number): Poller
  }
  const epoll: { Epoll: { new (onReady: () => void): Poller; readonly EPOLLIN: number } }
  export default epoll
}
