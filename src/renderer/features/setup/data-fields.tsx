import type { ReactNode } from 'react'
import type { Database } from '../../../shared/methods/setup.ts'
import { Section } from '../../ui/field.tsx'
import { Checkbox } from '../../ui/toggles.tsx'
import type { DotenvRow, SetupForm } from './form.ts'
import { CommandList, RowList, TextCell } from './row-list.tsx'

interface Props {
  form: SetupForm
  onChange: (change: Partial<SetupForm>) => void
}

export function AddressFields({ form, onChange }: Props): ReactNode {
  return (
    <Section
      title="Own addresses"
      hint="Values that are rewritten in each worktree’s dotenv files. The main checkout keeps its own."
    >
      <RowList<DotenvRow>
        noun="dotenv value"
        rows={form.dotenv}
        blank={{ file: '.env', name: '', value: '' }}
        onChange={(dotenv) => onChange({ dotenv })}
      >
        {(row, update, label) => (
          <>
            <TextCell
              label={`File of ${label}`}
              example=".env"
              className="w-36"
              value={row.file}
              onChange={(file) => update({ ...row, file })}
            />
            <TextCell
              label={`Name of ${label}`}
              example="API_URL"
              className="w-36"
              value={row.name}
              onChange={(name) => update({ ...row, name })}
            />
            <TextCell
              label={`Value of ${label}`}
              example="http://${SPINNEY_HOST}:${SPINNEY_RUN_API_PORT}"
              className="flex-1"
              value={row.value}
              onChange={(value) => update({ ...row, value })}
            />
          </>
        )}
      </RowList>
      <div className="mt-1 flex flex-col items-start gap-2.5">
        <Checkbox
          label="Give each worktree a host name of its own, so that your browser keeps their cookies apart"
          checked={form.ownHost}
          onChange={(ownHost) => onChange({ ownHost })}
        />
        <div className="flex items-center gap-2.5">
          <span className="text-muted">Give each its own project name and ports for the Compose file</span>
          <TextCell
            label="Compose file"
            example="None"
            className="w-44"
            value={form.compose}
            onChange={(compose) => onChange({ compose })}
          />
        </div>
      </div>
    </Section>
  )
}

/** One pair of cells for both kinds: a file with no variable is an SQLite database itself. */
function withCells(row: Database, file: string, variable: string): Database {
  return variable ? { file, variable, engine: row.engine } : { path: file }
}

export function DatabaseFields({ form, onChange }: Props): ReactNode {
  return (
    <Section
      title="Own data"
      hint="Each worktree gets a copy: of the PostgreSQL or MySQL database that a dotenv variable names, or of an SQLite file."
    >
      <RowList<Database>
        noun="database"
        rows={form.databases}
        blank={{ path: '' }}
        onChange={(databases) => onChange({ databases })}
      >
        {(row, update, label) => {
          const [file, variable] = [row.path ?? row.file ?? '', row.variable ?? '']
          return (
            <>
              <TextCell
                label={`File of ${label}`}
                example=".env, or an SQLite file"
                className="flex-1"
                value={file}
                onChange={(next) => update(withCells(row, next, variable))}
              />
              <TextCell
                label={`Variable of ${label}`}
                example="No variable: the file is SQLite"
                className="flex-1"
                value={variable}
                onChange={(next) => update(withCells(row, file, next))}
              />
            </>
          )
        }}
      </RowList>
      <CommandList
        noun="migration command"
        example="npm run db:migrate"
        commands={form.migrate}
        onChange={(migrate) => onChange({ migrate })}
      />
    </Section>
  )
}
