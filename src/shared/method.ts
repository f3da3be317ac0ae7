import { z } from 'zod'
import type { AgentScope } from './scope.ts'

export interface AgentCaller {
  kind: 'agent'
  agentId: string
  worktreeId: string
  projectId: string
}

interface UserCaller {
  kind: 'user'
  /** Set if they call from a paired browser. */
  deviceId?: string
}

/** Who is asking. That comes from the user's credential or an agent's token, never from an argument. */
export type Caller = UserCaller | AgentCaller

/** Undefined for the app, the command line and agents. */
export function deviceOf(caller: Caller): string | undefined {
  return caller.kind === 'user' ? caller.deviceId : undefined
}

export interface Method {
  description: string
  input: z.ZodType
  output: z.ZodType
  /** What the call streams before it returns: progress, or a subscription's items. */
  item?: z.ZodType
  /** It lasts until it is cancelled and changes nothing, so it is simply made again after a break in the link. */
  subscription?: boolean
  /** Agents may call it too, this far. Otherwise it is the user's alone. */
  agents?: AgentScope
  /** The window asks it of many worktrees at once, so it gives way to other calls. */
  unhurried?: boolean
  /** Its name as an MCP tool. The agent's own `worktreeId` and `projectId` are filled in for it. */
  tool?: string
}

export type Methods = Record<string, Method>
export type ItemOf<M extends Method> = M extends { item: z.ZodType } ? z.output<M['item']> : never

export interface CallContext<Item = never> {
  caller: Caller
  /** Aborts when the caller cancels or goes away. */
  signal: AbortSignal
  emit: (item: Item) => void
}

export type Handlers<Table extends Methods> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
    context: CallContext<ItemOf<Table[Name]>>,
  ) => z.output<Table[Name]['output']> | Promise<z.output<Table[Name]['output']>>
}

export const Id = z.string().min(1).max(100)
/** A path, a name or an argument: bounded, and free of the one character that no system call takes. */
export const Word = z
  .string()
  .max(4096)
  .refine((text) => !text.includes('\0'), 'must not contain a NUL character')
export const Nothing = z.object({})
export const Done = z.void()
export const InProject = z.object({ projectId: Id })
export const InWorktree = z.object({ worktreeId: Id })
/** For a method that otherwise acts on every repository of the worktree's task. */
export const Only = z.boolean().optional().describe('In a task with several repositories: just this one.')

/** The worktree's own result, or else the first. In a task with several repositories, `members` has each one's. */
export function withMembers<Result extends object>(
  result: z.ZodType<Result>,
): z.ZodType<Result & { members?: (Result & { name: string })[] }> {
  const named = result.and(z.object({ name: z.string() }))
  return result.and(z.object({ members: z.array(named).optional() }))
}
