// A setup comes from this machine's copy or the main checkout, never from the worktree that it prepares.
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { hasCode, SpinneyError } from '../../../shared/errors.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import type { Replacement, SetupDraft } from '../../../shared/methods/setup.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { Signal } from '../../platform/system/index.ts'
import { approvalOf, digestOf } from './approval.ts'
import { completeSetup, findSetup, type SetupSource } from './read-setup.ts'
import { EMPTY_CONTENT, type Setup, type SetupContent } from './setup.ts'
import { checkContent, setupText, writeSetupFile } from './write-setup.ts'

type Where = 'local' | 'repository'
type Dependencies = Pick<Foundations, 'store' | 'events' | 'home'>

function notTrusted({ source }: Setup): SpinneyError {
  return new SpinneyError(
    'setup-not-trusted',
    `The commands in ${source === 'local' ? 'this machine’s setup' : source} are new or have changed, and are not approved.`,
    'Read them with `spinney setup show`, then approve them with `spinney trust` or --trust.',
  )
}

const changedSinceShown = (): SpinneyError =>
  new SpinneyError('setup-changed', 'The setup has changed since it was shown.', 'Read it again first.')

function withDraft(content: SetupContent, draft: SetupDraft): SetupContent {
  const given = Object.entries(draft).filter(([, value]) => value !== undefined)
  return checkContent({ ...content, ...Object.fromEntries(given) })
}

export class Setups {
  /** Gives the id of a project whose setup was saved or approved. */
  readonly changed = new Signal<string>()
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
    throw notTrusted(setup)
  }

  async trust(project: Project, digest: string): Promise<void> {
    if (digestOf(await this.load(project)) !== digest) throw changedSinceShown()
    this.approve(project, digest)
  }

  /** A draft as the setup that it would become, to try before it is saved. The user has it before their eyes. */
  async loadDraft(project: Project, draft: SetupDraft): Promise<Setup> {
    const { after, keepsUnseenText } = await this.applyDraft(project, draft, 'local')
    if (keepsUnseenText) throw notTrusted(after)
    return after
  }

  async replacement(project: Project, draft: SetupDraft): Promise<Replacement> {
    const { source, content } = await findSetup(project.path)
    const after = setupText(withDraft((await this.find(project)).content, draft))
    return { file: source, before: source ? setupText(content) : '', after }
  }

  async save(project: Project, draft: SetupDraft, where: Where, replaces?: string): Promise<Setup> {
    const { content, after, keepsUnseenText } = await this.applyDraft(project, draft, where)
    if (replaces !== undefined && (await this.replacement(project, draft)).before !== replaces)
      throw changedSinceShown()
    if (where === 'local') this.saveLocal(project, content)
    else {
      await writeSetupFile(project.path, content)
      this.forgetLocal(project)
    }
    if (!keepsUnseenText) this.approve(project, digestOf(after))
    this.announce(project)
    return this.load(project)
  }

  /** Nothing of the setup before it carries over. One that existed only here is kept in the file that is returned. */
  async adopt(project: Project, draft: SetupDraft): Promise<string | null> {
    const content = withDraft(EMPTY_CONTENT, draft)
    const setup = await completeSetup(project.path, { source: 'local', content, warnings: [] })
    const old = this.localText(project)
    let kept: string | null = null
    if (old !== undefined && old !== setupText(content)) {
      kept = join(this.deps.home, 'replaced-setups', `${project.name}-${Date.now()}.json`)
      await mkdir(dirname(kept), { recursive: true })
      await writeFile(kept, old)
    }
    this.saveLocal(project, content)
    this.approve(project, digestOf(setup))
    return kept
  }

  forgetLocal(project: Project): void {
    this.deps.store.run('DELETE FROM local_setups WHERE project_id = ?', project.id)
    this.announce(project)
  }

  /** What the editor does not show (patterns, another tool's variables) is carried over. */
  private async applyDraft(
    project: Project,
    draft: SetupDraft,
    where: Where,
  ): Promise<{ content: SetupContent; after: Setup; keepsUnseenText: boolean }> {
    const found = await this.find(project).catch((error: unknown) => {
      // A copy on this machine is a way round a broken file; the file itself is never overwritten.
      if (where === 'local' && hasCode(error, 'setup-invalid'))
        return { source: null, content: EMPTY_CONTENT, warnings: [] }
      throw error
    })
    const before = await completeSetup(project.path, found)
    const content = withDraft(found.content, draft)
    const after = await completeSetup(project.path, { ...found, content })
    const keepsUnseenText =
      !this.isTrusted(project, before) &&
      (after.prelude !== '' || Object.keys(after.scripts).some((path) => path in before.scripts))
    return { content, after, keepsUnseenText }
  }

  private localText({ id }: Project): string | undefined {
    return this.deps.store.get<{ text: string }>('SELECT text FROM local_setups WHERE project_id = ?', id)
      ?.text
  }

  private saveLocal({ id }: Project, content: SetupContent): void {
    this.deps.store.run('REPLACE INTO local_setups VALUES (?, ?)', id, setupText(content))
  }

  private find(project: Project): Promise<SetupSource> {
    return findSetup(project.path, this.localText(project))
  }

  private approve(project: Project, digest: string): void {
    this.deps.store.run('REPLACE INTO approved_setups VALUES (?, ?)', project.id, digest)
    this.announce(project)
  }

  private announce({ id }: Project): void {
    this.deps.events.changed('setup', { projectId: id })
    this.deps.events.changed('apps', { projectId: id })
    this.changed.emit(id)
  }
}
