import type { ClashingFile, Region } from '../../../shared/methods/conflicts.ts'
import { mergeTrees, type Git } from '../../platform/git/index.ts'
import type { Environment } from '../../platform/system/index.ts'

const MOST = { files: 50, regions: 20, chars: 4000 }

/** The markers carry the commits' ids, which tells them from a file's own text. */
function regionsIn(text: string, [ours, theirs]: [string, string]): Region[] {
  const pattern = new RegExp(
    `^(<{7,}) ${ours}.*\\r?\\n([^]*?)(?:^\\|{7,} [^]*?)?^={7,}\\r?\\n([^]*?)^>{7,} ${theirs}.*\\r?\\n?`,
    'gm',
  )
  const linesIn = (part: string): number => part.split('\n').length - 1
  let [line, end] = [1, 0]
  return [...text.matchAll(pattern)]
    .slice(0, MOST.regions)
    .map(({ 0: whole, 2: a = '', 3: b = '', index }) => {
      const region = {
        line: line + linesIn(text.slice(end, index)),
        a: a.slice(0, MOST.chars),
        b: b.slice(0, MOST.chars),
      }
      line = region.line + linesIn(a)
      end = index + whole.length
      return region
    })
}

/** Where two commits clash in each of these files, with the first one's line numbers. */
export async function clashingFiles(
  git: Git,
  cwd: string,
  commits: [string, string],
  paths: string[],
  env: Environment,
): Promise<ClashingFile[]> {
  const { tree } = await mergeTrees(git, cwd, ...commits, env)
  return Promise.all(
    paths.slice(0, MOST.files).map(async (path) => {
      const { stdout } = await git.run(cwd, ['cat-file', 'blob', `${tree}:${path}`], { env, expect: [128] })
      return { path, regions: regionsIn(stdout, commits) }
    }),
  )
}
