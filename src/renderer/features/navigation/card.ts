import type { LucideIcon } from 'lucide-react'
import type { ComponentType } from 'react'
import type { Worktree } from '../../../shared/methods/worktrees.ts'

/** A card on a board: its kind, and which agent, terminal or app it shows if there can be several. */
export interface Card {
  kind: string
  subject?: string
}

export interface CardProps {
  worktree: Worktree
  subject?: string
}

export interface CardBodyProps extends CardProps {
  /** It is the card that the keyboard belongs to. */
  active: boolean
}

export interface CardKind {
  title: string
  icon: LucideIcon
  Body: ComponentType<CardBodyProps>
  /** Takes the place of the title in its tab. */
  Tab?: ComponentType<CardProps>
  /** Shown at the right of the header while it is in front. */
  Note?: ComponentType<CardProps>
  /** A new card joins the tabs of `stackWith`, else splits off `splitFrom`, else goes to the board's edge. */
  placement: { stackWith: string[]; splitFrom?: string[]; direction: 'left' | 'right' | 'below' }
  /** Offered in the palette and the Card menu, as the command `card.<kind>`. */
  listed?: boolean
  /** It waits for the checkout's files. */
  needsFiles?: boolean
  /** It stays mounted while out of sight. Every other card gives up its view. */
  keepAlive?: boolean
  /** Ends what the card shows. False keeps the card open. */
  close?: (card: CardProps) => Promise<boolean>
}

export function cardId({ kind, subject }: Card): string {
  return subject ? `${kind}:${subject}` : kind
}
