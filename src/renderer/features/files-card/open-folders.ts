// Which folders of a tree are expanded.
import { boardKey, readView, saveView, useView } from '../../host/views.ts'

const foldersKey = (worktreeId: string): string => boardKey(worktreeId, 'folders')

export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

export function useOpenFolders(worktreeId: string): Set<string> {
  const [saved] = useView(foldersKey(worktreeId))
  return new Set<string>(JSON.parse(saved || '[]'))
}

export function changeOpenFolders(worktreeId: string, change: (open: string[]) => string[]): void {
  const open = JSON.parse(readView(foldersKey(worktreeId)) || '[]') as string[]
  saveView(foldersKey(worktreeId), JSON.stringify([...new Set(change(open))]))
}

export function reveal(worktreeId: string, path: string): void {
  changeOpenFolders(worktreeId, (open) => [...open, ...foldersAbove(path)])
}
