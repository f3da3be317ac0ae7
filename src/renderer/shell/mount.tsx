import { QueryClientProvider } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { toFailure } from '../../shared/errors.ts'
import { SKETCH_ID } from '../../shared/sketch.ts'
import { askWhatSshAsks } from '../features/machines/index.ts'
import { HERE } from '../host/places.ts'
import { queryClient } from '../host/queries.ts'
import { FailureNote } from '../ui/failure-note.tsx'
import { followNews, tellNews } from './news.tsx'

export async function mount(opened: Promise<void>, app: ReactNode): Promise<void> {
  const root = createRoot(document.getElementById('root')!)
  // In one frame, so that the window is never empty in between.
  const show = (content: ReactNode): void => {
    flushSync(() => root.render(content))
    document.getElementById(SKETCH_ID)?.remove()
  }
  try {
    await opened
    show(<QueryClientProvider client={queryClient}>{app}</QueryClientProvider>)
    askWhatSshAsks()
    followNews()
    await tellNews(HERE)
  } catch (error) {
    show(
      <FailureNote
        className="m-8"
        failure={toFailure(error)}
        actions={[{ label: 'Try again', run: () => location.reload() }]}
      />,
    )
  }
}
