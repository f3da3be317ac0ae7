import { appLabel } from '../../../shared/members.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { boardKey, useView } from '../../host/views.ts'
import { ownerOf } from '../apps/index.ts'
import { useSetups } from '../worktrees/index.ts'

/** The app whose page the card opens: one that its setup gives a page, the worktree's own before the others'. */
export function useHomeApp(
  worktree: Worktree,
  apps: AppStatus[] | undefined,
): { app: AppStatus | undefined; isPending: boolean; choose: (app: AppStatus) => void } {
  const setups = useSetups(worktree)
  const [chosen, setChosen] = useView(boardKey(worktree.id, 'browser-app'))
  const isPending = setups.some((each) => each.isPending)
  const isOwn = (app: AppStatus): boolean => ownerOf(worktree, app).worktreeId === worktree.id
  const hasPage = (app: AppStatus): boolean =>
    setups.some(
      ({ projectId, setup }) =>
        projectId === ownerOf(worktree, app).projectId &&
        setup?.run.some(({ name, page }) => name === app.name && page !== null),
    )
  const ownFirst = apps?.toSorted((first, second) => Number(isOwn(second)) - Number(isOwn(first))) ?? []
  const app = ownFirst.find((each) => appLabel(each) === chosen) ?? ownFirst.find(hasPage) ?? ownFirst[0]
  return { app: isPending ? undefined : app, isPending, choose: (next) => setChosen(appLabel(next)) }
}
