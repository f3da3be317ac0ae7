// The addresses of the app's views in a browser. They are fragments, so the host serves one page for all.

/** With no page it is a board. */
export interface Route {
  page?: string
  part?: string
  projectId?: string
  worktreeId?: string
  agentId?: string
}

const NAMES = { projectId: 'project', worktreeId: 'worktree', agentId: 'agent' } as const
const BOARD = 'board'

export function formatRoute({ page = BOARD, part, ...place }: Route): string {
  const query = new URLSearchParams()
  for (const [field, name] of Object.entries(NAMES)) {
    const id = place[field as keyof typeof NAMES]
    if (id) query.set(name, id)
  }
  if (part) query.set('show', part)
  return `#/${page}${query.size > 0 ? `?${query.toString()}` : ''}`
}

/** Undefined for a fragment that is no route. */
export function parseRoute(fragment: string): Route | undefined {
  const [, page, search] = /^#\/([a-z]+)(?:\?(.*))?$/.exec(fragment) ?? []
  if (!page) return undefined
  const query = new URLSearchParams(search)
  const read = (name: string): string | undefined => query.get(name) || undefined
  return {
    page: page === BOARD ? undefined : page,
    part: read('show'),
    projectId: read(NAMES.projectId),
    worktreeId: read(NAMES.worktreeId),
    agentId: read(NAMES.agentId),
  }
}
