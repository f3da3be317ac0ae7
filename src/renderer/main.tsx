import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { toFailure } from '../shared/errors.ts'
import { fetchHost, queryClient } from './host/queries.ts'
import { loadViews } from './host/views.ts'
import { App } from './shell/app.tsx'
import { followHost } from './shell/follow-host.ts'
import { tellNews } from './shell/news.tsx'
import { FailureNote } from './ui/failure-note.tsx'
import './styles/window.css'

const root = createRoot(document.getElementById('root')!)

async function start(): Promise<void> {
  // With these three in hand, the first paint is already the right place in the right theme.
  await Promise.all([loadViews(), fetchHost('settings.get', {}), fetchHost('projects.list', {})])
  followHost()
  root.render(
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>,
  )
  await tellNews()
}

start().catch((error: unknown) =>
  root.render(
    <FailureNote
      className="m-8"
      failure={toFailure(error)}
      actions={[{ label: 'Try again', run: () => location.reload() }]}
    />,
  ),
)
