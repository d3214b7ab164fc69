/** Who a credential says is asking. */
export interface Caller {
  readonly id: string
  readonly owner: boolean
}

export const OWNER: Caller = { id: 'owner', owner: true }
