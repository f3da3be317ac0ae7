import type { ReactNode } from 'react'
import type { SetupDraft } from '../../shared/methods/setup.ts'
import { Section } from '../ui/field.tsx'
import { Checkbox } from '../ui/toggles.tsx'
import { AppFields } from './app-fields.tsx'
import { tidyDraft } from './draft.ts'
import { CommandList, RowList } from './row-list.tsx'

/** Variables are rows here, since two may have one name while the user types. */
export type SetupForm = Omit<SetupDraft, 'env'> & { env: [string, string][] }

export function toForm(draft: SetupDraft): SetupForm {
  return { ...tidyDraft(draft), env: Object.entries(draft.env) }
}

export function toDraft(form: SetupForm): SetupDraft {
  return tidyDraft({ ...form, env: Object.fromEntries(form.env.filter(([name, value]) => name || value)) })
}

const TEXT = 'input font-mono text-xs'

export function SetupFields({
  form,
  patterns,
  onChange,
}: {
  patterns: string[]
  form: SetupForm
  onChange: (change: Partial<SetupForm>) => void
}): ReactNode {
  return (
    <>
      <Section
        title="Files to bring in"
        hint="Ignored files and folders that Smart Copy takes from the main checkout. A linked one stays in one place."
      >
        <RowList
          noun="path"
          rows={form.include}
          blank={{ path: '', link: false }}
          onChange={(include) => onChange({ include })}
        >
          {(row, update, label) => (
            <>
              <input
                aria-label={label}
                placeholder="node_modules"
                spellCheck={false}
                className={`${TEXT} flex-1`}
                value={row.path}
                onChange={(event) => update({ ...row, path: event.target.value })}
              />
              <Checkbox label="Link" checked={row.link} onChange={(link) => update({ ...row, link })} />
            </>
          )}
        </RowList>
        {patterns.length > 0 && (
          <p className="text-xs text-muted wrap-anywhere">
            Also, from the repository’s own include patterns:{' '}
            <code className="text-text select-text">{patterns.join(', ')}</code>
          </p>
        )}
      </Section>
      <Section title="Setup commands" hint="They run in order, in one shell, before the agent starts.">
        <CommandList
          noun="setup command"
          example="npm install"
          commands={form.setup}
          onChange={(setup) => onChange({ setup })}
        />
        <CommandList
          noun="setup secret"
          example="NPM_TOKEN"
          commands={form.secrets ?? []}
          onChange={(secrets) => onChange({ secrets })}
        />
      </Section>
      <Section
        title="Apps"
        hint="Each gets its own port as $SPINNEY_PORT, and finds the others at $SPINNEY_RUN_<NAME>_PORT."
      >
        <RowList
          noun="app"
          rows={form.run}
          blank={{ name: '', steps: [''], stop: [], page: null, port: null }}
          onChange={(run) => onChange({ run })}
        >
          {(app, update, label) => <AppFields app={app} label={label} onChange={update} />}
        </RowList>
      </Section>
      <Section title="Checks" hint="What must pass before work lands.">
        <CommandList
          noun="check"
          example="npm test"
          commands={form.checks}
          onChange={(checks) => onChange({ checks })}
        />
      </Section>
      <Section title="Clean-up" hint="It runs before a worktree is deleted.">
        <CommandList
          noun="clean-up command"
          example="dropdb --if-exists app_$SPINNEY_WORKTREE_ID"
          commands={form.cleanup}
          onChange={(cleanup) => onChange({ cleanup })}
        />
      </Section>
      <Section title="Variables" hint="Set in every terminal, agent and app.">
        <RowList<[string, string]>
          noun="variable"
          rows={form.env}
          blank={['', '']}
          onChange={(env) => onChange({ env })}
        >
          {([name, value], update, label) => (
            <>
              <input
                aria-label={`Name of ${label}`}
                placeholder="DATABASE_URL"
                spellCheck={false}
                className={`${TEXT} w-48`}
                value={name}
                onChange={(event) => update([event.target.value, value])}
              />
              <input
                aria-label={`Value of ${label}`}
                placeholder="postgres:///app_${SPINNEY_WORKTREE_ID}"
                spellCheck={false}
                className={`${TEXT} flex-1`}
                value={value}
                onChange={(event) => update([name, event.target.value])}
              />
            </>
          )}
        </RowList>
      </Section>
    </>
  )
}
