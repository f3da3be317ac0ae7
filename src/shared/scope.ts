// How far an agent's call may reach. A method that agents may call gives a rule for each input that names a place
// or a power, and the host applies those before the handler runs.
import type { z } from 'zod'

export type Reach =
  /** Here and below, the other repositories of its task count as its own. */
  | 'own-worktree'
  | 'project-worktree'
  /** Where it is left out, the agent's is filled in, so that no list spans projects. */
  | 'own-project'
  /** The same, unless its task may only read that one. */
  | 'project-to-work-in'
  /** A folder in any checkout of the agent's project. */
  | 'project-folder'
  /** The thread that its worktree has joined. In the main checkout, that may be the general one. */
  | 'own-thread'
  | 'own-or-general-thread'
  | 'project-thread'
  /** A task of its own or the general thread, or one that was claimed for its worktree. */
  | 'own-task'
  | 'project-task'
  | 'project-group'
  | 'project-agent'
  /** A permission mode that is no laxer than the agent's own. Where it is left out, such a one is filled in. */
  | 'no-laxer'
  /** An option that only the user may switch on. */
  | 'user-only'

/** By the input's name. Empty for a method that takes no place; its handler then shows only the caller's project. */
export type AgentScope = Record<string, Reach>

type NeedsRule = `${string}Id` | `${string}Ids` | 'id' | 'permissionMode'

/** A table in which no agent-callable method has an input that needs a rule and lacks one. */
export type Scoped<Table> = {
  [Name in keyof Table]: Table[Name] extends { agents: object; input: infer Input extends z.ZodType }
    ? { agents: Record<Extract<keyof z.output<Input>, NeedsRule>, Reach> }
    : Table[Name] extends { tool: string }
      ? { agents: AgentScope }
      : unknown
}
