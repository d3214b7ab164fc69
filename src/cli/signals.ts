/** Listens from now on, so that a signal during start-up still ends in an orderly stop. */
export function stopRequested(): Promise<void> {
  return new Promise(resolve => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGQUIT'] as const) process.on(signal, () => resolve())
  })
}
