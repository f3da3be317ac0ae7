interface Node {
  id: string
  dependsOn: string[]
}

export interface GraphFault {
  index: number
  key: 'id' | 'dependsOn'
  message: string
}

/** The first reason why these tasks could never all be done; null if there is none. */
export function graphFault(nodes: Node[]): GraphFault | null {
  const byId = new Map<string, Node>()
  for (const [index, node] of nodes.entries()) {
    if (byId.has(node.id)) return { index, key: 'id', message: `the id "${node.id}" is given twice` }
    byId.set(node.id, node)
  }
  for (const [index, { id, dependsOn }] of nodes.entries()) {
    const unknown = dependsOn.find((other) => !byId.has(other))
    if (unknown !== undefined)
      return { index, key: 'dependsOn', message: `"${id}" depends on "${unknown}", which is no task` }
  }
  const cleared = new Set<string>()
  function cycleFrom(id: string, path: string[]): string[] | null {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id]
    if (cleared.has(id)) return null
    for (const next of byId.get(id)?.dependsOn ?? []) {
      const cycle = cycleFrom(next, [...path, id])
      if (cycle) return cycle
    }
    cleared.add(id)
    return null
  }
  for (const { id } of nodes) {
    const cycle = cycleFrom(id, [])
    if (!cycle) continue
    const index = nodes.findIndex((node) => node.id === cycle[0])
    return {
      index,
      key: 'dependsOn',
      message: `the tasks depend on each other in a cycle: ${cycle.join(' → ')}`,
    }
  }
  return null
}
