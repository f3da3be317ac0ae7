// A setup comes from this machine's copy or the main checkout, never from the worktree that it prepares.
import { hasCode, SpinneyError } from '../../shared/errors.ts'
import type { Project } from '../../shared/methods/projects.ts'
import type { SetupDraft } from '../../shared/methods/setup.ts'
import type { Foundations } from '../system/foundations.ts'
import { approvalOf, digestOf } from './approval.ts'
import { completeSetup, findSetup, type SetupSource } from './read-setup.ts'
import { EMPTY_CONTENT, type Setup } from './setup.ts'
import { checkContent, setupText, writeSetupFile } from './write-setup.ts'

export const setupTables = `
  CREATE TABLE local_setups (project_id TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
  CREATE TABLE approved_setups (project_id TEXT PRIMARY KEY, digest TEXT NOT NULL) STRICT;
`

type Dependencies = Pick<Foundations, 'store' | 'events'>

export class Setups {
  private readonly deps: Dependencies

  constructor(deps: Dependencies) {
    this.deps = deps
  }

  /** Reads it afresh. Throws `setup-invalid`. */
  async load(project: Project): Promise<Setup> {
    return completeSetup(project.path, await this.find(project))
  }

  isTrusted(project: Project, setup: Setup): boolean {
    if (approvalOf(setup).length === 0) return true
    const sql = 'SELECT 1 FROM approved_setups WHERE project_id = ? AND digest = ?'
    return this.deps.store.get(sql, project.id, digestOf(setup)) !== undefined
  }

  async loadTrusted(project: Project): Promise<Setup> {
    const setup = await this.load(project)
    if (this.isTrusted(project, setup)) return setup
    throw new SpinneyError(
      'setup-not-trusted',
      `The commands in ${setup.source === 'local' ? 'this machine’s setup' : setup.source} are new or have changed, and are not approved.`,
      'Read them with `spinney setup show`, then approve them with `spinney trust` or --trust.',
    )
  }

  async trust(project: Project, digest: string): Promise<void> {
    if (digestOf(await this.load(project)) !== digest) {
      throw new SpinneyError(
        'setup-changed',
        'The setup has changed since it was shown.',
        'Read it again, then approve it.',
      )
    }
    this.approve(project, digest)
  }

  /** What the editor does not show (patterns, another tool's variables) is carried over. */
  async save(project: Project, draft: SetupDraft, where: 'local' | 'repository'): Promise<Setup> {
    const found = await this.find(project).catch((error: unknown) => {
      // A copy on this machine is a way round a broken file; the file itself is never overwritten.
      if (where === 'local' && hasCode(error, 'setup-invalid'))
        return { source: null, content: EMPTY_CONTENT, warnings: [] }
      throw error
    })
    const before = await completeSetup(project.path, found)
    const content = checkContent({
      ...found.content,
      ...draft,
      secrets: draft.secrets ?? found.content.secrets,
    })
    const after = await completeSetup(project.path, { ...found, content })
    const keepsUnseenText =
      !this.isTrusted(project, before) &&
      (after.prelude !== '' || Object.keys(after.scripts).some((path) => path in before.scripts))
    if (where === 'local') {
      this.deps.store.run('REPLACE INTO local_setups VALUES (?, ?)', project.id, setupText(content))
    } else {
      await writeSetupFile(project.path, content)
      this.forgetLocal(project)
    }
    if (!keepsUnseenText) this.approve(project, digestOf(after))
    this.announce(project)
    return this.load(project)
  }

  forgetLocal(project: Project): void {
    this.deps.store.run('DELETE FROM local_setups WHERE project_id = ?', project.id)
    this.announce(project)
  }

  private find(project: Project): Promise<SetupSource> {
    const sql = 'SELECT text FROM local_setups WHERE project_id = ?'
    return findSetup(project.path, this.deps.store.get<{ text: string }>(sql, project.id)?.text)
  }

  private approve(project: Project, digest: string): void {
    this.deps.store.run('REPLACE INTO approved_setups VALUES (?, ?)', project.id, digest)
    this.announce(project)
  }

  private announce({ id }: Project): void {
    this.deps.events.changed('setup', { projectId: id })
    this.deps.events.changed('apps', { projectId: id })
  }
}
