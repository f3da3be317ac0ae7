// Which ignored files are someone's work. Those that the setup made and nobody has changed are not, and neither
// are dependencies, caches and build output.
import { z } from 'zod'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { listIgnored } from '../../platform/git/index.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { folderJob, type FolderSurvey } from '../../platform/system/index.ts'

const PREPARED: RecordFormat<FolderSurvey['files']> = {
  what: 'the files that a setup made',
  schema: z.record(z.string(), z.object({ bytes: z.number(), changedAt: z.number() })),
}

type Deps = Pick<Foundations, 'git' | 'store'>

const DISPOSABLE =
  `node_modules bower_components .pnpm-store vendor Pods .venv venv __pycache__ .pytest_cache .mypy_cache
  .ruff_cache .tox .gradle .dart_tool DerivedData .build _build deps target dist build out obj coverage .nyc_output .cache
  .parcel-cache .turbo .next .nuxt .output .svelte-kit .astro .vite .angular .expo test-results playwright-report`.split(
    /\s+/,
  )

async function surveyIgnored(
  { git }: Deps,
  checkout: string,
  more: string[],
  deep: boolean,
): Promise<FolderSurvey> {
  const disposable = [...DISPOSABLE, ...more.map((path) => path.replace(/^\/|\/$/g, ''))]
  const paths = (await listIgnored(git, checkout)).filter((path) => deep || !disposable.includes(path))
  return paths.length === 0
    ? { files: {}, repositories: [] }
    : folderJob('survey', checkout, paths, disposable, deep)
}

/** Call it once the setup is done, before anyone else works there. */
export async function recordIgnored(deps: Deps, worktree: Worktree, disposable: string[]): Promise<void> {
  const { files } = await surveyIgnored(deps, worktree.path, disposable, false)
  deps.store.run('REPLACE INTO preparedFiles VALUES (?, ?)', worktree.id, encode(PREPARED, files))
}

export async function ignoredWork(
  deps: Deps,
  worktree: Worktree,
  disposable: string[],
): Promise<{ paths: string[]; bytes: number; repositories: FolderSurvey['repositories'] }> {
  const { files, repositories } = await surveyIgnored(deps, worktree.path, disposable, true)
  const row = deps.store.get<{ files: string }>(
    'SELECT files FROM preparedFiles WHERE worktreeId = ?',
    worktree.id,
  )
  const prepared = deps.store.read(PREPARED, row?.files) ?? {}
  const changed = Object.entries(files).filter(
    ([path, now]) => prepared[path]?.bytes !== now.bytes || prepared[path].changedAt !== now.changedAt,
  )
  return {
    paths: changed.map(([path]) => path),
    bytes: changed.reduce((sum, [, { bytes }]) => sum + bytes, 0),
    repositories,
  }
}
