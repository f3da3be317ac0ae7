// Runs inside OpenCode, and passes its events on to the host. It is copied there, so it must import nothing.

interface Properties {
  id?: string
  sessionID?: string
  info?: { id: string; parentID?: string; role?: string }
  part?: { type: string; messageID: string; text?: string }
  status?: { type: string }
}

interface Client {
  postSessionIdPermissionsPermissionId: (request: object) => Promise<unknown>
}

interface Hooks {
  config: (config: { permission?: Record<string, unknown> | string }) => void
  event: (input: { event: { type: string; properties: Properties } }) => void
}

const PASSED_ON = /^(session\.(status|error)|permission\.(asked|replied)|message\.updated)$/

export async function spinney({ client }: { client: Client }): Promise<Hooks> {
  const { SPINNEY_AGENT_URL: url, SPINNEY_AGENT_TOKEN: token, SPINNEY_ASK_BEFORE: guarded = '' } = process.env
  const subagents = new Set<string | undefined>()
  let inOrder: Promise<unknown> = Promise.resolve()
  /** The agent's latest message, and the last text of this turn. */
  let reply: { id?: string; said: string } = { said: '' }

  async function report(type: string, properties: Properties, said?: string): Promise<void> {
    const body = JSON.stringify({ type, properties, said, subagent: subagents.has(properties.sessionID) })
    const answer = await fetch(`${url}/hook`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body,
    })
    const { response } = (await answer.json()) as { response?: string }
    const path = { id: properties.sessionID, permissionID: properties.id }
    if (response) await client.postSessionIdPermissionsPermissionId({ path, body: { response } })
  }

  /** Returns the last message at the end of a turn. */
  function follow({ sessionID, info, part, status }: Properties): string | undefined {
    if (subagents.has(sessionID)) return undefined
    if (info?.role === 'assistant') reply.id = info.id
    if (part?.type === 'text' && part.text && part.messageID === reply.id) reply.said = part.text
    if (status?.type !== 'idle') return undefined
    const { said } = reply
    reply = { said: '' }
    return said
  }

  return {
    // OpenCode allows everything unless told otherwise. A rule of the user's own stays as it is.
    config(config) {
      if (typeof config.permission === 'string' || config.permission?.['*']) return
      const asks = guarded.split(' ').filter(Boolean)
      config.permission = { ...Object.fromEntries(asks.map((tool) => [tool, 'ask'])), ...config.permission }
    },
    event({ event: { type, properties } }) {
      if (type === 'session.created' && properties.info?.parentID) subagents.add(properties.info.id)
      const said = follow(properties)
      if (!PASSED_ON.test(type)) return
      const sent = inOrder.then(() => report(type, properties, said)).catch(() => {})
      // That one waits for the user.
      if (type !== 'permission.asked') inOrder = sent
    },
  }
}
