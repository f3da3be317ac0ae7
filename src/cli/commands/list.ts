import { byNeedOfJudgement } from '../../shared/evidence.ts'
import { describeMembers, standsForTask } from '../../shared/members.ts'
import type { Evidence } from '../../shared/methods/evidence.ts'
import type { Project } from '../../shared/methods/projects.ts'
import type { Context, Register } from '../context.ts'
import { describeEvidence, describeSize } from '../evidence-text.ts'
import { safe, table } from '../format.ts'
import { toListed, type Listed } from '../listing.ts'
import { surveyOf } from '../survey.ts'

interface Options {
  all?: boolean
  everywhere?: boolean
  review?: boolean
  brief?: boolean
}

interface Row {
  listed: Listed
  project: Project
  /** Missing for a worktree whose files cannot be read. */
  evidence: Evidence | undefined
}

async function rowsOf(context: Context, project: Project, { all, brief, review }: Options): Promise<Row[]> {
  const projectId = project.id
  const [worktrees, agents, survey] = await Promise.all([
    context.call('worktrees.list', { projectId }),
    context.call('agents.list', { projectId }),
    brief && !review ? [] : surveyOf(context, projectId, review),
  ])
  return worktrees
    .filter(({ isMain }) => all || !isMain)
    .map((worktree) => ({
      project,
      listed: toListed(worktree, agents),
      evidence: survey.find(({ worktreeId }) => worktreeId === worktree.id),
    }))
}

function toReview(rows: Row[]): Row[] {
  return rows
    .flatMap(({ evidence, ...row }) => (evidence?.toReview ? [{ ...row, evidence }] : []))
    .sort((first, second) => byNeedOfJudgement(first.evidence, second.evidence))
}

function toJson({ listed, project, evidence }: Row, { brief }: Options): object {
  const where = { ...listed, project: project.name }
  if (brief) return where
  const {
    changes = null,
    ahead = null,
    behind = null,
    flags = null,
    toReview = false,
    checks,
  } = evidence ?? {}
  const result = checks ? { result: checks.result, current: checks.current } : null
  return { ...where, checks: result, changes, ahead, behind, toReview, flags }
}

function stateOf({ missing, locked, managed, rebasing, state, agents }: Listed): string {
  if (missing) return 'missing'
  if (state !== 'ready') return state
  const notes = [
    ...agents.map((agent) => `${agent.name} ${agent.state}${agent.detail && ` (${agent.detail})`}`),
    ...(rebasing ? ['rebasing'] : []),
    ...(locked ? ['locked'] : []),
    ...(managed ? [] : ['made outside Spinney']),
  ]
  return notes.join(', ') || 'ready'
}

function describeRows(rows: Row[], { brief, everywhere, review }: Options): string {
  // A plain `list` in a pipe keeps its five fields.
  const hasMembers = !brief && rows.some(({ listed }) => listed.members)
  const columns: Record<string, (row: Row) => string | number> = {
    ...(everywhere && { Project: ({ project }) => project.name }),
    Branch: ({ listed }) => listed.branch ?? listed.rebasing ?? '(detached)',
    Base: ({ listed }) => listed.base,
    Ports: ({ listed }) => listed.ports?.first ?? '',
    State: ({ listed }) => stateOf(listed),
    ...(hasMembers && { Repositories: ({ listed }) => describeMembers(listed.members ?? []) }),
    ...(!brief && {
      Changes: ({ evidence }) => (evidence ? describeSize(evidence.changes) : ''),
      Evidence: ({ evidence }) => (evidence ? describeEvidence(evidence) : ''),
    }),
    Path: ({ listed }) => listed.path,
  }
  return table(
    Object.keys(columns),
    rows.map((row) => Object.values(columns).map((cell) => cell(row))),
    review ? 'Nothing waits for your review.' : 'No worktrees yet. Make one with `spinney new --task "…"`.',
  )
}

export const register: Register = (program, context) => {
  program
    .command('list')
    .description('list the repository’s worktrees')
    .option('--all', 'the main checkout too')
    .option('--everywhere', 'those of every project')
    .option('--review', 'only those that wait for your review, those that need judgement first')
    .option('--brief', 'leave out the changes and the checks, which take a Git command for each worktree')
    .action(async (given: Options) => {
      // Scripts count on the five fields that a plain `list` gives in a pipe.
      const isPiped = !process.stdout.isTTY && !context.json && !given.everywhere && !given.review
      const options = { ...given, brief: given.brief || isPiped }
      const projects = options.everywhere
        ? (await context.call('projects.list', {})).filter(({ missing }) => !missing)
        : [await context.project()]
      const all = (await Promise.all(projects.map((project) => rowsOf(context, project, options)))).flat()
      const once = options.everywhere ? all.filter(({ listed }) => standsForTask(listed)) : all
      const rows = options.review ? toReview(once) : once
      context.print(
        rows.map((row) => toJson(row, options)),
        () => describeRows(rows, options),
      )
    })

  program
    .command('env')
    .description('print a worktree’s variables')
    .argument('[wt]', 'a worktree’s branch or path; by default, the current one')
    .action(async (name: string | undefined) => {
      const variables = await context.call('worktrees.environment', {
        worktreeId: (await context.worktree(name)).id,
      })
      const quoted = (value: string): string =>
        /^[\w@%+=:,./-]*$/.test(value) ? value : `'${safe(value).replaceAll("'", `'\\''`)}'`
      context.print(variables, () =>
        Object.entries(variables)
          .map(([key, value]) => `${safe(key)}=${quoted(value)}`)
          .join('\n'),
      )
    })
}
