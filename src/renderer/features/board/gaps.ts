import type { SerializedDockview } from 'dockview-react'

type Node = SerializedDockview['grid']['root']

/** `along` is the room that its children share, and `across` the room that theirs do. */
function fill(node: Node, along: number, across: number): Node {
  if (!Array.isArray(node.data)) return node
  const shown = node.data.filter(({ visible }) => visible !== false)
  const missing = along - shown.reduce((sum, { size = 0 }) => sum + size, 0)
  const data = node.data.map((child) => {
    const size = (child.size ?? 0) + missing / Math.max(1, shown.length)
    return fill({ ...child, size }, across, size)
  })
  return { ...node, data }
}

/** Dockview saves sizes without the gaps, and reads them as if with. So each restart would move every split. */
export function withGaps({ grid, ...rest }: SerializedDockview): SerializedDockview {
  const { root, width, height, orientation } = grid
  const filled = String(orientation) === 'HORIZONTAL' ? fill(root, width, height) : fill(root, height, width)
  return { ...rest, grid: { ...grid, root: filled } }
}
