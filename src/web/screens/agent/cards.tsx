import type { ComponentType, VNode } from 'preact'
import type { CardProps } from './card-props.ts'
import { OutputCard } from './output-card.tsx'
import { PlainCard } from './plain-card.tsx'
import { ReadingCard } from './reading-card.tsx'

/** The kinds of entity that have a card of their own. */
const CARDS: Readonly<Record<string, ComponentType<CardProps<never, never>>>> = {
  sensor: ReadingCard,
  switch: OutputCard,
}

export function Card({ kind, ...props }: CardProps<object, object> & { kind: string }): VNode {
  const OfKind = CARDS[kind] ?? PlainCard
  // The agent describes each entity in the form that the card of its kind takes.
  return <OfKind {...(props as CardProps<never, never>)} />
}
