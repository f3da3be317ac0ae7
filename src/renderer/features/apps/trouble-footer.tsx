import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { Button } from '../../ui/button.tsx'
import { CardFooter } from '../../ui/card-footer.tsx'
import { attempt } from '../../ui/toast.ts'
import { mendApp } from './mend-dialog.tsx'

export function TroubleFooter({
  worktree,
  app,
}: {
  worktree: Worktree
  app: AppStatus | undefined
}): ReactNode {
  if (!app?.trouble) return null
  return (
    <CardFooter status={{ icon: TriangleAlert, tone: 'attention', word: app.trouble.text }}>
      <Button variant="link" onClick={() => attempt(() => mendApp(worktree, app))}>
        Mend it
      </Button>
    </CardFooter>
  )
}
