import { STEP_LABELS } from '../shared/kinds.ts'
import { aboutMember, memberIds } from '../shared/members.ts'
import type { Step, Worktree } from '../shared/methods/worktrees.ts'
import type { Context } from './context.ts'
import { safe, styled, warn } from './format.ts'
import { withSecretQuestions } from './secret-questions.ts'

const MARKS: Partial<Record<Step['state'], string>> = { done: '✓', failed: '✗' }

/** Shows a preparation's steps on standard error while it runs. Ctrl+C cancels it. */
export async function followPreparation(
  context: Context,
  start: (onItem: (worktree: Worktree) => void) => Promise<Worktree>,
): Promise<Worktree> {
  const live = process.stderr.isTTY && !context.json
  const told = new Set<string>()
  const once = (key: string, tell: () => void): void => {
    if (!told.has(key)) tell()
    told.add(key)
  }
  let worktreeId: string | undefined
  let members: string[] = []
  const cancel = (): void => {
    if (worktreeId) context.call('creation.cancel', { worktreeId }).catch(() => {})
    else process.exit(130)
  }
  const show = (worktree: Worktree): void => {
    const {
      id,
      preparation: { steps, warnings, notes = [] },
    } = worktree
    worktreeId = id
    members = memberIds(worktree)
    const line = ({ name, detail }: Step): string =>
      safe(aboutMember(worktree, `${STEP_LABELS[name]}  ${detail}`)).trimEnd()
    if (live) process.stderr.write('\r\x1b[K')
    for (const warning of [...warnings, ...notes].map((text) => aboutMember(worktree, text)))
      once(warning, () => warn(warning))
    for (const step of context.json ? [] : steps) {
      const mark = MARKS[step.state]
      if (mark)
        once(id + step.name + mark, () =>
          process.stderr.write(
            `${styled(step.state === 'done' ? 'green' : 'red', mark, process.stderr)} ${line(step)}\n`,
          ),
        )
    }
    const running = steps.findLast(({ state }) => state === 'running')
    if (live && running) process.stderr.write(`… ${line(running)}`.slice(0, process.stderr.columns - 1))
  }
  process.once('SIGINT', cancel)
  try {
    return await withSecretQuestions(
      context,
      (id) => members.includes(id),
      () => start(show),
    )
  } finally {
    process.off('SIGINT', cancel)
    if (live) process.stderr.write('\r\x1b[K')
  }
}
