// What a checkout holds that Git ignores. `listed` is the setup's `disposable`.
import { listIgnored, type Git } from '../../platform/git/index.ts'
import { folderJob, isDisposable, type FolderSurvey } from '../../platform/system/index.ts'

const tidied = (listed: string[]): string[] => listed.map((path) => path.replace(/^\/|\/$/g, ''))

export async function surveyIgnored(git: Git, checkout: string, listed: string[]): Promise<FolderSurvey> {
  const paths = await listIgnored(git, checkout)
  return paths.length === 0
    ? { disposable: [], repositories: [] }
    : folderJob('survey', checkout, paths, tidied(listed))
}

/** The uncommitted files, and the ignored ones outside disposable folders, smallest first, for as long as they fit the limits. */
export async function unsavedFiles(
  git: Git,
  checkout: string,
  uncommitted: string[],
  listed: string[],
  limits: { files: number; bytes: number },
): Promise<string[]> {
  const ignored = (await listIgnored(git, checkout)).filter(
    (path) => !isDisposable(checkout, path, tidied(listed)),
  )
  const paths = [...uncommitted, ...ignored]
  const files = paths.length === 0 ? [] : await folderJob('listFiles', checkout, paths, tidied(listed))
  const fitting: string[] = []
  let total = 0
  for (const { path, bytes } of files.slice(0, limits.files)) {
    total += bytes
    if (total <= limits.bytes) fitting.push(path)
  }
  return fitting
}
