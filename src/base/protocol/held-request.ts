/** In `GET /api/approvals`, what lies behind a model's request. */
export interface HeldRequest {
  readonly caller: string
  /** The sentence that the model was given. */
  readonly said: string
  /** This is present only if the request would switch an output. */
  readonly command?: {
    readonly output: string
    readonly on: boolean
    readonly level?: number | undefined
    readonly forMs?: number | undefined
  }
}
