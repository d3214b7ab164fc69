export interface Opinion {
  readonly agent: string
  /** The reply's status, or why there was none. */
  readonly status: string
  readonly text?: string
  readonly confidence?: number
}

export interface FanOutResult {
  readonly winner: Opinion | null
  readonly pickedBy: 'model' | 'vote' | null
  readonly answers: readonly Opinion[]
}
