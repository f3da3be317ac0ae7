import type { ReactNode } from 'react'
import { Section } from '../../ui/field.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import { AppFields } from './app-fields.tsx'
import { AddressFields, DatabaseFields } from './data-fields.tsx'
import type { SetupForm } from './form.ts'
import { CommandList, RowList, TextCell } from './row-list.tsx'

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
              <TextCell
                label={label}
                example="node_modules"
                className="flex-1"
                value={row.path}
                onChange={(path) => update({ ...row, path })}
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
          commands={form.secrets}
          onChange={(secrets) => onChange({ secrets })}
        />
        <div className="mt-1 flex flex-col items-start gap-2.5">
          <Checkbox
            label="Run them again when an update from the base changes dependencies or migrations"
            checked={form.rerunAfterUpdate}
            onChange={(rerunAfterUpdate) => onChange({ rerunAfterUpdate })}
          />
          <div className="flex items-center gap-2.5">
            <span className="text-muted">Commands and agents start in</span>
            <TextCell
              label="Start folder"
              example="The root"
              className="w-44"
              value={form.cwd}
              onChange={(cwd) => onChange({ cwd })}
            />
          </div>
        </div>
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
        {form.run.length > 0 && (
          <Checkbox
            label="Run the apps in one worktree at a time"
            checked={form.oneAtATime}
            onChange={(oneAtATime) => onChange({ oneAtATime })}
          />
        )}
      </Section>
      <AddressFields form={form} onChange={onChange} />
      <DatabaseFields form={form} onChange={onChange} />
      <Section title="Checks" hint="What must pass before work lands.">
        <CommandList
          noun="check"
          example="npm test"
          commands={form.checks}
          onChange={(checks) => onChange({ checks })}
        />
        {form.checks.length > 0 && (
          <CommandList
            noun="test file pattern"
            example="*.check.js"
            commands={form.tests}
            onChange={(tests) => onChange({ tests })}
          />
        )}
        {form.run.length > 0 && (
          <CommandList
            noun="page to compare"
            example="/cart"
            commands={form.pages}
            onChange={(pages) => onChange({ pages })}
          />
        )}
      </Section>
      <Section title="Clean-up" hint="It runs before a worktree is deleted.">
        <CommandList
          noun="clean-up command"
          example="docker compose down --volumes"
          commands={form.cleanup}
          onChange={(cleanup) => onChange({ cleanup })}
        />
        {form.cleanup.length > 0 && (
          <Checkbox
            label="Also run it for the scratch worktree of a landing, a deep check or a trial"
            checked={form.cleanupScratch}
            onChange={(cleanupScratch) => onChange({ cleanupScratch })}
          />
        )}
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
              <TextCell
                label={`Name of ${label}`}
                example="LOG_LEVEL"
                className="w-48"
                value={name}
                onChange={(next) => update([next, value])}
              />
              <TextCell
                label={`Value of ${label}`}
                example="debug"
                className="flex-1"
                value={value}
                onChange={(next) => update([name, next])}
              />
            </>
          )}
        </RowList>
      </Section>
    </>
  )
}
