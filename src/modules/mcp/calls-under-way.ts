type RequestId = string | number

/**
 * Lets a call be cancelled both ways that MCP has: by closing its request, or, before 2026-07-28, by a notification.
 * With no sessions, two clients of one key can use one id, and then both calls stop.
 */
export class CallsUnderWay {
  readonly #calls = new Map<AbortController, { callerId: string; id: RequestId }>()

  /** `over` aborts when the reply has been sent, or the caller has gone. */
  begin(callerId: string, id: RequestId, over: AbortSignal): AbortSignal {
    if (over.aborted) return over
    const call = new AbortController()
    this.#calls.set(call, { callerId, id })
    over.addEventListener('abort', () => {
      this.#calls.delete(call)
      call.abort()
    })
    return call.signal
  }

  cancel(callerId: string, id: RequestId): void {
    for (const [call, named] of this.#calls) if (named.callerId === callerId && named.id === id) call.abort()
  }
}
