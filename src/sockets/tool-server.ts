// The contract's methods that have a `tool` name, as an MCP server. The host serves it over HTTP, the CLI over stdio.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js'
import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import { contract } from '../shared/contract.ts'
import { SpinneyError, toFailure } from '../shared/errors.ts'
import { memberNamed } from '../shared/members.ts'
import type { Method, Methods } from '../shared/method.ts'
import type { Worktree } from '../shared/methods/worktrees.ts'
import type { RawCall } from '../shared/peer.ts'

const FILLED_IN = ['worktreeId', 'projectId', 'only']

const REPOSITORY = {
  type: 'string',
  description: 'In a task with several repositories: the name of the one to act on.',
}

/** Claude Code gives up on a call that stays silent, by default after five minutes, and the user may take longer. */
const STILL_HERE_EVERY_MS = 5000

const TOOLS = Object.entries(contract as Methods).filter(([, { tool }]) => tool)

function describe({ tool = '', description, input }: Method, hasMembers: boolean): Tool {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' })
  const asked = Object.entries(properties).filter(([name]) => !FILLED_IN.includes(name))
  return {
    name: tool,
    description,
    inputSchema: {
      type: 'object',
      properties: { ...Object.fromEntries(asked), ...(hasMembers && { repository: REPOSITORY }) } as Record<
        string,
        object
      >,
      required: required.filter((name) => !FILLED_IN.includes(name)),
    },
  }
}

function toContent(result: unknown): CallToolResult['content'] {
  if (typeof result === 'object' && result !== null && 'png' in result)
    return [{ type: 'image', mimeType: 'image/png', data: String(result.png) }]
  // Gemini refuses JSON that is no object.
  const json = JSON.stringify(Array.isArray(result) ? { items: result } : result)
  return [{ type: 'text', text: typeof result === 'string' ? result : (json ?? 'Done.') }]
}

function placeFor(
  worktree: Worktree,
  repository: unknown,
): { worktreeId: string; projectId: string; only?: true } {
  const { id, projectId, members = [] } = worktree
  if (!repository || members.length === 0) return { worktreeId: id, projectId }
  const member = memberNamed(members, repository)
  return { worktreeId: member.worktreeId, projectId: member.projectId, only: true }
}

/** Every tool acts on the worktree, or on the member of its task that is named. A task may gain members meanwhile. */
export function createToolServer(call: RawCall, current: () => Worktree | Promise<Worktree>): Server {
  const server = new Server({ name: 'spinney', version: manifest.version }, { capabilities: { tools: {} } })
  server.setRequestHandler(ListToolsRequestSchema, async () => {
    const hasMembers = (await current()).members !== undefined
    return { tools: TOOLS.map(([, method]) => describe(method, hasMembers)) }
  })
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken
    let progress = 0
    const stillHere = setInterval(() => {
      if (progressToken === undefined) return
      progress++
      // A client that has gone aborts the call.
      sendNotification({ method: 'notifications/progress', params: { progressToken, progress } }).catch(
        () => {},
      )
    }, STILL_HERE_EVERY_MS)
    try {
      const [name] = TOOLS.find(([, { tool }]) => tool === params.name) ?? []
      if (!name)
        throw new SpinneyError('unknown-tool', `There is no tool ${params.name}.`, 'List the tools again.')
      const { repository, ...given } = params.arguments ?? {}
      const input = { ...given, ...placeFor(await current(), repository) }
      return { content: toContent(await call(name, input, { signal })) }
    } catch (error) {
      const { code, message, hint } = toFailure(error)
      return { isError: true, content: toContent(`${message} ${hint} (${code})`) }
    } finally {
      clearInterval(stillHere)
    }
  })
  return server
}
