// An agent works out a project's setup in a scratch worktree. Its proposal runs nothing until the user saves it.
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_TASK_BYTES } from '../../../shared/limits.ts'
import type { Handlers } from '../../../shared/method.ts'
import { SetupDraft } from '../../../shared/methods/setup.ts'
import type { proposalMethods, SetupProposal } from '../../../shared/methods/tools.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { fitted, quoted } from '../../../shared/quoting.ts'
import { checkContent, EMPTY_CONTENT, EMPTY_SETUP } from '../../checkouts/setup/index.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Creation } from '../creation/index.ts'

const DRAFT: RecordFormat<SetupDraft> = { what: 'a proposed setup', schema: SetupDraft }

const TASK = `Work out how a fresh Git worktree of this project is made ready to run, and hand that in as Spinney's setup.

This worktree is a scratch one, so try things for real. Commit nothing.
1. Study how the project builds, runs and is tested: README, contributing guide, lockfiles, scripts, CI.
2. See which ignored files the main checkout ($SPINNEY_ROOT_PATH, read it only) has that a worktree needs, such as dependencies and .env files. They go in "include", and Spinney copies them quickly.
3. Run every setup step here. Always install, since that also generates files and sets up Git hooks, but never with a command that first wipes the copied dependencies, such as npm ci. pnpm and bun install faster than a copy.
4. Start every app on $SPINNEY_PORT, see that it answers, and stop it. Give the port that it has outside Spinney as "usualPort". Under "dotenv", give each value that names an app's port.
5. List each local PostgreSQL, MySQL or SQLite database under "databases": Spinney copies it for each worktree. Put the migration commands under "migrate", and never run them against the main checkout's database.
6. Run the checks that should pass before a branch lands.
7. Call the tool submit_setup with what worked; without tools, pipe the same JSON to \`spinney submit\`:
{"include": [{"path": "node_modules"}], "dotenv": {".env": {"API_URL": "http://\${SPINNEY_HOST}:\${SPINNEY_RUN_API_PORT}"}}, "databases": [{"file": ".env", "variable": "DATABASE_URL"}], "setup": ["…"], "migrate": ["…"], "run": [{"name": "api", "steps": ["…"], "page": "/", "usualPort": 3000}], "cleanup": [], "checks": ["…"], "env": {}, "notes": "what you tried, and what did not work"}`

/** A failed trial's output is a program's words, not the user's. */
function taskAfter({ draft, failure }: { draft?: SetupDraft; failure?: string }): string {
  const tried = draft ? `This setup was tried:\n${JSON.stringify(draft)}` : ''
  return fitted(
    [TASK, tried, failure && `It failed like this:\n${quoted(failure)}`].filter(Boolean).join('\n\n'),
    MAX_TASK_BYTES,
  )
}

type Deps = Foundations & { creation: Creation; worktrees: Worktrees; agents: Agents }
type Row = Omit<SetupProposal, 'draft'> & { draft: string | null }

export function proposalHandlers({
  store,
  events,
  creation,
  agents,
  worktrees,
}: Deps): Handlers<typeof proposalMethods> {
  function save(projectId: string, worktreeId: string, draft: SetupDraft | null, notes: string): void {
    store.run(
      'REPLACE INTO setupProposals VALUES (?, ?, ?, ?)',
      projectId,
      worktreeId,
      draft && encode(DRAFT, draft),
      notes,
    )
    events.changed('proposals', { projectId })
  }
  worktrees.forgotten.on(({ id, projectId }) => {
    store.run('DELETE FROM setupProposals WHERE worktreeId = ? AND draft IS NULL', id)
    events.changed('proposals', { projectId })
  })
  return {
    async 'proposals.request'({ projectId, tried = {}, ...choice }) {
      if (!(await agents.resolveChoice(choice)))
        throw new SpinneyError(
          'agent-not-installed',
          'This takes an agent.',
          'Install one, or register a command in Settings › Agents.',
        )
      const request = {
        ...choice,
        projectId,
        task: taskAfter(tried),
        title: 'Work out the setup',
        carryChanges: false,
      }
      let noted = false
      const note = ({ id }: Worktree): void => {
        if (!noted) save(projectId, id, null, '')
        noted = true
      }
      // The setup in force may be the very one that fails.
      return creation.create(request, note, { setup: EMPTY_SETUP })
    },
    'proposals.submit'({ worktreeId, notes, ...draft }) {
      checkContent({ ...EMPTY_CONTENT, ...draft })
      const { projectId } = worktrees.get(worktreeId)
      save(projectId, worktreeId, draft, notes)
      events.notice('An agent has proposed a setup', 'Look it over in Settings › Project setup.', {
        projectId,
      })
      return 'The user will look it over. Nothing more is needed from you.'
    },
    'proposals.get'({ projectId }) {
      const row = store.get<Row>(
        'SELECT worktreeId, draft, notes FROM setupProposals WHERE projectId = ?',
        projectId,
      )
      return row ? { ...row, draft: store.read(DRAFT, row.draft) ?? null } : null
    },
    'proposals.dismiss'({ projectId }) {
      store.run('DELETE FROM setupProposals WHERE projectId = ?', projectId)
      events.changed('proposals', { projectId })
    },
  }
}
