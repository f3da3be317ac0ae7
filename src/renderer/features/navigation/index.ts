export { openCard, useCardRequests } from './card-requests.ts'
export { cardId, type Card, type CardBodyProps, type CardKind, type CardProps } from './card.ts'
export { showMember, shownMemberKey } from './members.ts'
export {
  chosenCheckout,
  chosenProject,
  closeWorktree,
  goTo,
  isBoardShown,
  openPage,
  openWorktree,
  showMachine,
  uncoverBoard,
  useCheckout,
  usePage,
  useProject,
  useShownMachine,
} from './navigation.ts'
