import { Cell } from './cell.ts'

export interface Notice {
  readonly text: string
  readonly tone: 'good' | 'bad'
}

/** The outcome of something whose card has gone from the screen, such as a decided approval. */
export const notice = new Cell<Notice | undefined>(undefined)
