import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { appLabel } from '../../../shared/members.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { attempt } from '../../ui/toast.ts'
import { restartApp } from './apps.ts'
import { mendApp } from './mend-dialog.tsx'

export function TroubleFooter({
  worktree,
  app,
}: {
  worktree: Worktree
  app: AppStatus | undefined
}): ReactNode {
  if (!app?.trouble) return null
  const isOutdated = app.trouble.kind === 'outdated'
  const mend = (): Promise<unknown> =>
    isOutdated ? restartApp(worktree, appLabel(app)) : mendApp(worktree, app)
  return (
    <CardFooter status={{ icon: TriangleAlert, tone: 'attention', word: app.trouble.text }}>
      <Button variant="link" onClick={() => attempt(mend)}>
        {isOutdated ? 'Restart it' : 'Mend it'}
      </Button>
    </CardFooter>
  )
}
