import { Eye, GitCommitHorizontal, History } from 'lucide-react'
import type { ReactNode } from 'react'
import { COMMIT_ID } from '../../../shared/kinds.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { fetchHost } from '../../host/queries.ts'
import { pick } from '../../ui/picker.tsx'
import { Select } from '../../ui/select.tsx'
import { attempt } from '../../ui/toast.ts'
import { useCommands } from '../commands/index.ts'
import { useScope } from './use-scope.ts'

const SCOPES = [
  { value: 'all', label: 'All changes' },
  { value: 'uncommitted', label: 'Uncommitted' },
  { value: 'turn', label: 'Last turn' },
  { value: 'unseen', label: 'Since I last looked' },
]

export function ScopeSelect({ worktree }: { worktree: Worktree }): ReactNode {
  const [scope, setScope] = useScope(worktree)

  async function chooseCommit(): Promise<void> {
    const history = await fetchHost('review.history', { worktreeId: worktree.id })
    const choices = history.map(({ id, subject, author, time, own }) => ({
      id,
      label: subject,
      icon: GitCommitHorizontal,
      detail: `${id.slice(0, 7)} · ${author}${own || worktree.branch === worktree.base ? '' : ` · on ${worktree.base}`}`,
      note: new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' }),
    }))
    const picked = await pick('Choose a commit', choices)
    if (picked) setScope(picked.id)
  }

  useCommands([
    ...SCOPES.map(({ value, label }) => ({
      id: `review.show.${value}`,
      label: `Show: ${label}`,
      icon: Eye,
      run: () => setScope(value),
    })),
    { id: 'review.history', label: 'Show: One commit', detail: 'History', icon: History, run: chooseCommit },
  ])
  const commit = COMMIT_ID.test(scope) ? [{ value: scope, label: `Commit ${scope.slice(0, 7)}` }] : []
  return (
    <Select
      label="Changes to show"
      value={scope}
      options={[...SCOPES, ...commit, { value: 'history', label: 'History…' }]}
      onChange={(value) => (value === 'history' ? attempt(chooseCommit) : setScope(value))}
    />
  )
}
