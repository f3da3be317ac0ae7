import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { toFailure } from '../shared/errors.ts'
import { askWhatSshAsks } from './features/machines/index.ts'
import { HERE } from './host/places.ts'
import { queryClient } from './host/queries.ts'
import { App } from './shell/app.tsx'
import { followNews, tellNews } from './shell/news.tsx'
import { FailureNote } from './ui/failure-note.tsx'

export async function draw(opened: Promise<void>): Promise<void> {
  const root = createRoot(document.getElementById('root')!)
  try {
    await opened
    root.render(
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>,
    )
    askWhatSshAsks()
    followNews()
    await tellNews(HERE)
  } catch (error) {
    root.render(
      <FailureNote
        className="m-8"
        failure={toFailure(error)}
        actions={[{ label: 'Try again', run: () => location.reload() }]}
      />,
    )
  }
}
