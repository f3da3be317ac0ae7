import { existsSync, statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { checkGitVersion, detectBase, gitMessage, listGitWorktrees } from '../../platform/git/index.ts'
import { DeferredSignal, newId, realPath } from '../../platform/system/index.ts'

type Row = Omit<Project, 'missing'> & { hidden: number }

function toProject({ hidden, ...row }: Row): Project {
  return { ...row, missing: !existsSync(row.commonDir) }
}

/** `shop` for `shop/.git`, `shop/.bare` and `shop.git` alike. */
function nameOf(path: string): string {
  return basename(/^\.(git|bare)$/.test(basename(path)) ? dirname(path) : path).replace(/\.git$/, '')
}

export class Projects {
  /** One was added or hidden. */
  readonly changed = new DeferredSignal<void>()
  private readonly deps: Foundations

  constructor(deps: Foundations) {
    this.deps = deps
  }

  list(): Project[] {
    return this.deps.store.all<Row>('SELECT * FROM projects WHERE NOT hidden ORDER BY rowid').map(toProject)
  }

  get(id: string): Project {
    const row = this.deps.store.get<Row>('SELECT * FROM projects WHERE id = ?', id)
    if (!row)
      throw new SpinneyError(
        'project-not-found',
        'That project is not in Spinney.',
        'Add its repository again.',
      )
    return toProject(row)
  }

  /** The project of the repository that holds `folder`, added if it is new. */
  async add(folder: string): Promise<Project> {
    const { store } = this.deps
    const commonDir = await this.locate(folder)
    const find = (): Row | undefined =>
      store.get<Row>('SELECT * FROM projects WHERE commonDir = ?', commonDir)
    const known = find()
    if (known && !known.hidden && existsSync(known.path)) return toProject(known)

    const { name, path } = await this.describe(commonDir, folder)
    store.run(
      `INSERT INTO projects (id, name, path, commonDir) VALUES (?, ?, ?, ?)
       ON CONFLICT (commonDir) DO UPDATE SET hidden = 0, path = excluded.path`,
      newId(),
      name,
      path,
      commonDir,
    )
    this.announce()
    return toProject(find() as Row)
  }

  /** Its rows stay, so that adding it again brings back titles, tasks and layouts. */
  hide(id: string): void {
    this.deps.store.run('UPDATE projects SET hidden = 1 WHERE id = ?', id)
    this.announce()
  }

  /** The Git folder of the repository that holds `folder`. */
  async locate(folder: string): Promise<string> {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw new SpinneyError(
        'not-a-repository',
        `${folder} is not a folder.`,
        'Choose the folder of a Git repository.',
      )
    }
    const result = await this.deps.git.run(folder, ['rev-parse', '--git-common-dir'], { expect: [128] })
    if (result.code === 0) return realPath(resolve(realPath(folder), result.stdout.replace(/\n$/, '')))
    if (!/not a git repository/.test(result.stderr)) {
      throw new SpinneyError(
        'not-a-repository',
        `Git cannot open ${folder}: ${gitMessage(result)}`,
        'Mend what Git reports, then try again.',
      )
    }
    throw new SpinneyError(
      'not-a-repository',
      `${folder} is not in a Git repository.`,
      'Choose another folder, or run `git init` there and commit.',
    )
  }

  private announce(): void {
    this.deps.events.changed('projects')
    this.changed.emit()
  }

  private async describe(commonDir: string, folder: string): Promise<{ name: string; path: string }> {
    const { git } = this.deps
    await checkGitVersion(git, folder)
    const [base, [first, ...others]] = await Promise.all([
      detectBase(git, folder),
      listGitWorktrees(git, folder),
    ])
    // A bare clone has no main checkout; the worktree that has the base stands in for it.
    if (first?.bare)
      return {
        name: nameOf(commonDir),
        path: others.find(({ branch }) => branch === base)?.path ?? commonDir,
      }
    // For a submodule or a separate Git folder, Git lists that folder instead of the checkout.
    const path =
      first && first.path !== commonDir
        ? first.path
        : resolve(await git.text(folder, ['rev-parse', '--show-toplevel']))
    return { name: nameOf(path), path }
  }
}
