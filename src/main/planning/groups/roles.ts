import { AgentChoice } from '../../../shared/methods/programs.ts'
import type { Role, RoleName } from '../../../shared/methods/groups.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { readSetupText } from '../../checkouts/setup/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import type { Programs } from '../../running/agents/index.ts'

const CHOICE: RecordFormat<AgentChoice> = { what: 'a role’s agent', schema: AgentChoice }

const MAX_PROMPT_CHARS = 10_000

/** Only how to go about it. The job itself, and how to hand it in, are added to whichever prompt applies. */
const BUILT_IN: Record<RoleName, string> = {
  plan: 'You plan work on this repository, and change no file. Read the code first. Prefer few, well-separated steps, and say what you assume and which approaches you discarded.',
  implement:
    'You implement one task, while other agents do others. Follow the project’s conventions, add tests, and keep to your task.',
  check:
    'You review changes against their requirements, and change no file. Look for what is missing or wrong, for weakened tests, and for changes that do not fit together. Ask for changes only where they matter.',
  debug:
    'A task keeps failing. Reproduce the failure and find its real cause. Change no file: tell the coder what to do.',
  research:
    'You answer one question for a coder, from the code and its documentation. Change no file. Be brief, and name your sources.',
}

type Deps = Pick<Foundations, 'store' | 'events'> & { projects: Projects; programs: Programs }
type Saved = { prompt: string | null; choice: AgentChoice }

export class Roles {
  private readonly deps: Deps

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Like the setup, from this machine or the main checkout, and never from a branch that an agent works on. */
  async get(projectId: string, name: RoleName): Promise<Role> {
    const { prompt, choice } = this.saved(projectId, name)
    if (prompt) return { name, prompt, choice, source: 'local' }
    const file = `.spinney/roles/${name}.md`
    const shared = (await readSetupText(this.deps.projects.get(projectId).path, file))
      ?.trim()
      .slice(0, MAX_PROMPT_CHARS)
    return { name, choice, prompt: shared || BUILT_IN[name], source: shared ? file : 'built-in' }
  }

  async update(projectId: string, name: RoleName, changes: Partial<Saved>): Promise<void> {
    const { store, events, programs, projects } = this.deps
    if (changes.choice?.agent) await programs.resolve(changes.choice)
    const before = this.saved(projects.get(projectId).id, name)
    const { prompt = before.prompt, choice = before.choice } = changes
    store.run('REPLACE INTO roles VALUES (?, ?, ?, ?)', projectId, name, prompt, encode(CHOICE, choice))
    events.changed('roles', { projectId })
  }

  /** A lane's own agent, else the role's, else the group's. The group's permission mode holds for all that take one. */
  choiceFor(
    group: { projectId: string; choice: AgentChoice },
    name: RoleName,
    own: AgentChoice | null = null,
  ): AgentChoice {
    const { choice: role } = this.saved(group.projectId, name)
    const namedForCoding = name === 'implement' && group.choice.agent
    const chosen = own ?? (role.agent && !namedForCoding ? role : group.choice)
    const takesNone = chosen.agent && this.deps.programs.adapterOf(chosen.agent).permissionModes.length === 0
    const mode = chosen.permissionMode ?? group.choice.permissionMode
    return { ...chosen, permissionMode: takesNone ? undefined : mode }
  }

  private saved(projectId: string, name: RoleName): Saved {
    const sql = 'SELECT prompt, choice FROM roles WHERE projectId = ? AND name = ?'
    const row = this.deps.store.get<{ prompt: string | null; choice: string }>(sql, projectId, name)
    return { prompt: row?.prompt ?? null, choice: this.deps.store.read(CHOICE, row?.choice) ?? {} }
  }
}
