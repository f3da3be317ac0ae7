import type { ReactNode } from 'react'
import type { App } from '../../../shared/methods/setup.ts'
import { Checkbox } from '../../ui/toggles.tsx'
import { CommandList } from './row-list.tsx'

export function AppFields({
  app,
  label,
  onChange,
}: {
  app: App
  label: string
  onChange: (app: App) => void
}): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      className="flex min-w-0 flex-1 flex-col gap-2 rounded-card border border-line p-3 pb-1.5"
    >
      <div className="grid grid-cols-4 gap-2.5 text-xs text-muted *:flex *:flex-col *:gap-1 [&_input]:text-text">
        <label>
          Name
          <input
            className="input font-mono"
            placeholder="web"
            value={app.name}
            onChange={(event) => onChange({ ...app, name: event.target.value })}
          />
        </label>
        <label>
          Page to open
          <input
            className="input font-mono"
            placeholder="None"
            value={app.page ?? ''}
            onChange={(event) => onChange({ ...app, page: event.target.value || null })}
          />
        </label>
        <label title="The port that it takes outside Spinney. The main checkout keeps it.">
          Usual port
          <input
            className="input font-mono"
            type="number"
            min={1}
            max={65535}
            placeholder="None"
            value={app.usualPort ?? ''}
            onChange={(event) => onChange({ ...app, usualPort: event.target.valueAsNumber || undefined })}
          />
        </label>
        <label>
          Fixed port
          <input
            className="input font-mono"
            type="number"
            min={1}
            max={65535}
            placeholder="None"
            value={app.port ?? ''}
            onChange={(event) => onChange({ ...app, port: event.target.valueAsNumber || null })}
          />
        </label>
      </div>
      <CommandList
        noun="start command"
        example="npm run dev -- --port $SPINNEY_PORT"
        commands={app.steps}
        onChange={(steps) => onChange({ ...app, steps })}
      />
      <CommandList
        noun="stop command"
        example="docker compose down"
        commands={app.stop}
        onChange={(stop) => onChange({ ...app, stop })}
      />
      <CommandList
        noun="secret"
        example="STRIPE_KEY"
        commands={app.secrets ?? []}
        onChange={(secrets) => onChange({ ...app, secrets })}
      />
      <div className="flex gap-5 pb-1.5 text-xs text-muted">
        <Checkbox
          label="Start only when asked for"
          checked={app.onRequest ?? false}
          onChange={(onRequest) => onChange({ ...app, onRequest })}
        />
        <Checkbox
          label="It opens no port"
          checked={app.portless ?? false}
          onChange={(portless) => onChange({ ...app, portless })}
        />
      </div>
    </div>
  )
}
