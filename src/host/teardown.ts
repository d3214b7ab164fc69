/** What has been started, to be stopped in reverse. A step that fails does not keep the others from running. */
export class Teardown {
  readonly #steps: (() => unknown)[] = []

  add(step: () => unknown): void {
    this.#steps.push(step)
  }

  async run(): Promise<void> {
    const step = this.#steps.pop()
    if (!step) return
    try {
      await step()
    } finally {
      await this.run()
    }
  }
}

/** If a step of `start` fails, those before it are undone. */
export async function startAll<Started>(start: (teardown: Teardown) => Promise<Started>): Promise<Started> {
  const teardown = new Teardown()
  try {
    return await start(teardown)
  } catch (error) {
    await teardown.run()
    throw error
  }
}
