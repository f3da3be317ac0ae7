import type { Git } from './runner.ts'

export interface LogEntry {
  id: string
  author: string
  time: number
  subject: string
  body: string
}

/** `selection` is revisions and limits, as `git log` takes them. */
export async function readLog(git: Git, cwd: string, selection: string[]): Promise<LogEntry[]> {
  const format = [
    '-z',
    '--no-show-signature',
    '--no-notes',
    '--encoding=UTF-8',
    '--format=%H%n%an%n%at%n%s%n%b',
  ]
  return (await git.fields(cwd, ['log', ...format, ...selection, '--'])).map((record) => {
    const [id = '', author = '', seconds, subject = '', ...body] = record.split('\n')
    return { id, author, time: Number(seconds) * 1000, subject, body: body.join('\n').trim() }
  })
}

/** The commits that `tip` adds to `base`, oldest first and without merges. */
export function ownCommits(git: Git, cwd: string, base: string, tip: string): Promise<LogEntry[]> {
  return readLog(git, cwd, ['--reverse', '--no-merges', `${base}..${tip}`])
}
