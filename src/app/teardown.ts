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
