import type { DragEvent, ReactNode } from 'react'
import { useAgentCommands } from '../features/agents/index.ts'
import { Boards } from '../features/board/index.ts'
import { Column } from '../features/column/index.ts'
import { useShortcuts } from '../features/commands/index.ts'
import { LinkNotices } from '../features/machines/index.ts'
import { useCheckout, usePage, useProject, useShownMachine } from '../features/navigation/index.ts'
import { addProject, chooseProject, FirstRun, ProjectTrouble } from '../features/projects/index.ts'
import { useThemeOnPage } from '../features/settings/index.ts'
import { desktop } from '../host/client.ts'
import { Dialogs } from '../ui/dialog.tsx'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { allowFileDrop } from '../ui/file-drop.ts'
import { attempt, toast } from '../ui/toast.ts'
import { Toasts } from '../ui/toasts.tsx'
import { PAGES } from './pages.ts'
import { Rail } from './rail.tsx'
import { TopBar } from './top-bar.tsx'
import { useEscapeFromPages } from './use-escape.ts'
import { useSketch } from './use-sketch.ts'
import { useWindowCommands } from './use-window-commands.ts'

function addDroppedFolders(event: DragEvent): void {
  if (event.defaultPrevented || event.dataTransfer.files.length === 0) return
  event.preventDefault()
  if (desktop.inBrowser)
    return toast(
      'A browser does not say where a folder is',
      'Drop a file on a terminal or a task to upload it.',
      {
        label: 'Add a repository',
        run: chooseProject,
      },
    )
  for (const file of event.dataTransfer.files) {
    const path = desktop.pathOf(file)
    if (path) attempt(() => addProject(path))
  }
}

/** What follows the user's place. It is apart, so that a switch of boards draws nothing else again. */
function Workspace(): ReactNode {
  const project = useProject()
  const checkout = useCheckout()
  const pageId = usePage(({ page }) => page)
  const page = PAGES.find(({ id }) => id === pageId)
  const machine = useShownMachine()
  useAgentCommands()
  return (
    <div className="flex min-w-0 flex-1 flex-col pr-2 pb-2">
      <TopBar pageTitle={page?.title} />
      <LinkNotices className="mb-2" only={page?.spansMachines ? undefined : machine} />
      <div className="flex min-h-0 flex-1 gap-2">
        <main className="relative min-w-0 flex-1">
          <Boards shown={page ? undefined : checkout} />
          <ErrorBoundary key={pageId}>
            {page && !(page.needsCheckout && project && !checkout) ? (
              <page.Body />
            ) : project ? (
              !checkout && <ProjectTrouble project={project} />
            ) : (
              <FirstRun />
            )}
          </ErrorBoundary>
        </main>
        {!page && checkout && <Column key={checkout.projectId} checkout={checkout} />}
      </div>
    </div>
  )
}

export function App(): ReactNode {
  useThemeOnPage()
  useSketch()
  useShortcuts()
  useEscapeFromPages()
  useWindowCommands()

  return (
    <>
      <div className="flex h-full" onDragOver={allowFileDrop} onDrop={addDroppedFolders}>
        <Rail />
        <Workspace />
      </div>
      <Dialogs />
      <Toasts />
    </>
  )
}
