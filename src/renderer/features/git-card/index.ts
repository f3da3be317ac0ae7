export { ChangeList } from './change-list.tsx'
export { DiffView } from './diff-view.tsx'
export { gitCard } from './git-card.tsx'
export { savedScope } from './use-scope.ts'
