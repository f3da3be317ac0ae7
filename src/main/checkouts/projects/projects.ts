import { existsSync, statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { checkGitVersion, detectBase, gitMessage, listGitWorktrees } from '../../platform/git/index.ts'
import { DeferredSignal, isInside, newId, realPath, Signal } from '../../platform/system/index.ts'
import { formerProject, mark, movedAlong, unmark, widenMove } from './moved.ts'

/** A project's repository, and all beside it that moved too, has gone `from` one folder `to` another. */
export interface Move {
  id: string
  from: string
  to: string
  commonDir: string
}

type Row = Omit<Project, 'missing'> & { hidden: number }

function toProject({ hidden, ...row }: Row): Project {
  return { ...row, missing: !existsSync(row.commonDir) }
}

function marked(project: Project): Project {
  mark(project)
  return project
}

function repositoryMissing(path: string): SpinneyError {
  return new SpinneyError(
    'folder-missing',
    `The repository ${path} was moved or deleted.`,
    'Put it back, or run `spinney relink` in its new place.',
  )
}

/** `shop` for `shop/.git`, `shop/.bare` and `shop.git` alike. */
function nameOf(path: string): string {
  return basename(/^\.(git|bare)$/.test(basename(path)) ? dirname(path) : path).replace(/\.git$/, '')
}

export class Projects {
  /** One was added or hidden. */
  readonly changed = new DeferredSignal<void>()
  /** Told within the transaction that records it. */
  readonly moved = new Signal<Move>()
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

  present(id: string): Project {
    const project = this.get(id)
    if (project.missing) throw repositoryMissing(project.path)
    return project
  }

  /** The project of the repository that holds `folder`, added if it is new. `asNew`: also if it seems to have moved. */
  async add(folder: string, asNew: boolean = false): Promise<Project> {
    const commonDir = await this.locate(folder)
    const known = this.at(commonDir)
    if (known && !known.hidden && existsSync(known.path)) return marked(toProject(known))

    const { name, path } = await this.describe(commonDir, folder)
    const former = known || asNew ? undefined : await this.formerly(commonDir)
    if (former)
      throw new SpinneyError(
        'repository-moved',
        `This repository was moved here from ${former.path}.`,
        'Run `spinney relink` to bring its worktrees, plans and trash along, or `spinney relink --as-new` if it is a copy.',
      )
    this.deps.store.run(
      `INSERT INTO projects (id, name, path, commonDir) VALUES (?, ?, ?, ?)
       ON CONFLICT (commonDir) DO UPDATE SET hidden = 0, path = excluded.path`,
      newId(),
      name,
      path,
      commonDir,
    )
    this.announce()
    return marked(toProject(this.at(commonDir) as Row))
  }

  /** Takes a project to the new place of its repository. `relinkWorktrees` comes first, so a crash can be tried again. */
  async relink(folder: string, relinkWorktrees: (move: Move) => Promise<void>): Promise<Project> {
    const { store } = this.deps
    const commonDir = movedAlong(this.deps, folder, this.all()) ?? (await this.locate(folder))
    const former = this.at(commonDir) ? undefined : await this.formerly(commonDir)
    if (!former) return this.add(folder)
    // A bare clone's own folder says what has moved, since Git still lists its worktrees in their old places.
    const outermost =
      isInside(former.path, former.commonDir) && former.path !== former.commonDir
        ? widenMove(former.path, (await this.describe(commonDir, folder)).path)
        : widenMove(former.commonDir, commonDir)
    const move = { id: former.id, ...outermost, commonDir }
    await relinkWorktrees(move)
    const { name, path } = await this.describe(commonDir, folder)
    unmark(former)
    store.transaction(() => {
      const sql = 'UPDATE projects SET name = ?, path = ?, commonDir = ?, hidden = 0 WHERE id = ?'
      store.run(sql, name, path, commonDir, former.id)
      this.moved.emit(move)
    })
    this.announce()
    return this.get(former.id)
  }

  /** For a project that only the trash still knows of. Returns the id that it has now. */
  remember({ id, name, path, commonDir }: Omit<Project, 'missing'>): string {
    const { store } = this.deps
    if (store.get('SELECT 1 FROM projects WHERE id = ?', id)) return id
    store.run('INSERT OR IGNORE INTO projects VALUES (?, ?, ?, ?, 0)', id, name, path, commonDir)
    return this.at(commonDir)?.id ?? id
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
    // A worktree names its repository's Git folder, and Git says which.
    const lost = /not a git repository: (.*)[\\/]worktrees[\\/][^\\/]+$/m.exec(result.stderr)?.[1]
    const project = lost && !existsSync(lost) ? this.at(resolve(lost)) : undefined
    if (project) throw repositoryMissing(project.path)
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

  private at(commonDir: string): Row | undefined {
    return this.deps.store.get<Row>('SELECT * FROM projects WHERE commonDir = ?', commonDir)
  }

  private all(): Project[] {
    return this.deps.store.all<Row>('SELECT * FROM projects').map(toProject)
  }

  private formerly(commonDir: string): Promise<Project | undefined> {
    return formerProject(this.deps, commonDir, this.all())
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
