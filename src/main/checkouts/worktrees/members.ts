// Which worktrees make up one task. A bundle is nothing but the folder that its members share.
import { existsSync, lstatSync, readlinkSync, unlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Member, Worktree } from '../../../shared/methods/worktrees.ts'
import type { Store } from '../../platform/store/index.ts'

export interface MemberRow {
  worktreeId: string
  folder: string
  name: string
  position: number
  readOnly: boolean
  formerPath?: string
}

type StoredMember = Omit<Member, 'readOnly' | 'state'> & {
  folder: string
  commonDir: string
  readOnly: number
  isPreparing: number | null
}

const MEMBERS = `
  SELECT members.name, worktrees.path, worktreeId, projectId, readOnly, folder, commonDir,
    iif(json_valid(preparation), preparation ->> 'state' = 'preparing', 0) AS isPreparing
  FROM members JOIN worktrees ON worktrees.id = worktreeId JOIN projects ON projects.id = projectId
  WHERE folder = (SELECT folder FROM members WHERE worktreeId = ?) ORDER BY position, members.rowid`

function toMember({ folder, commonDir, isPreparing, ...member }: StoredMember): Member {
  const isThere = existsSync(commonDir) && (isPreparing === 1 || existsSync(member.path))
  const place = member.path === join(folder, member.name) ? 'present' : 'moved'
  return { ...member, readOnly: member.readOnly === 1, state: isThere ? place : 'missing' }
}

/** Empty for a worktree that is a task by itself. */
export function bundleOf(store: Store, worktreeId: string): Pick<Worktree, 'folder' | 'members'> {
  const rows = store.all<StoredMember>(MEMBERS, worktreeId)
  return rows[0] ? { folder: rows[0].folder, members: rows.map(toMember) } : {}
}

export function saveMember(store: Store, row: MemberRow): void {
  const { worktreeId, folder, name, position, readOnly, formerPath = null } = row
  const values = [worktreeId, folder, name, position, Number(readOnly), formerPath]
  store.run('INSERT INTO members VALUES (?, ?, ?, ?, ?, ?)', ...values)
}

export function nextPosition(store: Store, folder: string): number {
  const sql = 'SELECT ifnull(max(position), -1) + 1 AS next FROM members WHERE folder = ?'
  return store.get<{ next: number }>(sql, folder)?.next ?? 0
}

export function setOrder(store: Store, worktreeIds: string[]): void {
  store.transaction(() => {
    for (const [position, id] of worktreeIds.entries())
      store.run('UPDATE members SET position = ? WHERE worktreeId = ?', position, id)
  })
}

export function setReadOnly(store: Store, worktreeId: string, readOnly: boolean): void {
  store.run('UPDATE members SET readOnly = ? WHERE worktreeId = ?', Number(readOnly), worktreeId)
}

/** Each bundle's folder, with one of its members. */
export function bundleFolders(store: Store): { folder: string; worktreeId: string }[] {
  return store.all('SELECT folder, worktreeId FROM members GROUP BY folder')
}

export function moveFolders(store: Store, placeOf: (folder: string) => string): void {
  for (const { folder } of bundleFolders(store))
    store.run('UPDATE members SET folder = ? WHERE folder = ?', placeOf(folder), folder)
}

/** The other projects with which this one has a task in common. */
export function projectsBeside(store: Store, projectId: string): string[] {
  const sql = `
    WITH placed AS (SELECT folder, projectId FROM members JOIN worktrees ON id = worktreeId)
    SELECT DISTINCT projectId FROM placed
    WHERE projectId <> ?1 AND folder IN (SELECT folder FROM placed WHERE projectId = ?1)`
  return store.all<{ projectId: string }>(sql, projectId).map((row) => row.projectId)
}

/** Removes the link that a member left at its former place, unless something else is there by now. */
export function dropFormerLink(store: Store, { id, path }: Worktree): void {
  const sql = 'SELECT formerPath FROM members WHERE worktreeId = ?'
  const link = store.get<{ formerPath: string | null }>(sql, id)?.formerPath
  const isLink = link && lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()
  if (isLink && resolve(readlinkSync(link)) === path) unlinkSync(link)
}
