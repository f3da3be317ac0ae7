import type { Git, GitOptions } from './runner.ts'

/** Runs a command on exactly these paths: any number of them, and none read as a glob or an option. */
export async function runOnPaths(
  git: Git,
  cwd: string,
  args: string[],
  paths: string[],
  options: GitOptions = {},
): Promise<void> {
  if (paths.length === 0) return
  const input = paths.map((path) => `:(literal)${path}\0`).join('')
  await git.run(cwd, [...args, '--pathspec-from-file=-', '--pathspec-file-nul'], { ...options, input })
}
