export { openCard, useCardRequests } from './card-requests.ts'
export { cardId, type Card, type CardBodyProps, type CardKind, type CardProps } from './card.ts'
export {
  chosenCheckout,
  chosenProject,
  closeWorktree,
  goTo,
  isBoardShown,
  openPage,
  openWorktree,
  uncoverBoard,
  useCheckout,
  usePage,
  useProject,
} from './navigation.ts'
